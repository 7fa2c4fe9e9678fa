import type { Page } from '#shared/api.ts';
import { MAX_PAGE_SIZE } from '#shared/limits.ts';

/** For rows without ids. */
export async function joinPages<Row>(
  pageAt: (paging: { offset: number; limit: number }) => Promise<Page<Row>>,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (let offset = 0; ; offset += MAX_PAGE_SIZE) {
    const page = await pageAt({ offset, limit: MAX_PAGE_SIZE });
    rows.push(...page.rows);
    if (offset + MAX_PAGE_SIZE >= page.total) return rows;
  }
}

export async function allPages<Row extends { id: string }>(
  pageAt: (paging: { offset: number; limit: number }) => Promise<Page<Row>>,
): Promise<Row[]> {
  // By id, because a live sync can push a row from one page onto the next.
  return [...new Map((await joinPages(pageAt)).map((row) => [row.id, row])).values()];
}
