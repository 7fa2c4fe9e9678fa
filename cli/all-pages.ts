import { MAX_PAGE_SIZE, type Page } from '#shared/api.ts';

export async function allPages<Row extends { id: string }>(
  pageAt: (paging: { offset: number; limit: number }) => Promise<Page<Row>>,
): Promise<Row[]> {
  // By id, because a live sync can push a row from one page onto the next.
  const rows = new Map<string, Row>();
  for (let offset = 0; ; offset += MAX_PAGE_SIZE) {
    const page = await pageAt({ offset, limit: MAX_PAGE_SIZE });
    for (const row of page.rows) rows.set(row.id, row);
    if (offset + MAX_PAGE_SIZE >= page.total) return [...rows.values()];
  }
}
