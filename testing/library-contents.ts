import type { Engine } from '#core/host/engine.ts';

export async function exportBytes(
  engine: Engine,
  id: string | string[],
  format,
  options = {},
): Promise<Buffer> {
  const chunks = await Array.fromAsync(await engine.exportChunks(id, format, options));
  return Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)));
}

export async function allRows(engine: Engine, method, input): Promise<any[]> {
  const rows = [];
  for (;;) {
    const page: any = await engine.call(method, { ...input, offset: rows.length, limit: 1000 });
    rows.push(...page.rows);
    if (rows.length >= page.total) return rows;
  }
}

/** Once the index is complete. */
export async function allHits(engine: Engine, query): Promise<any[]> {
  await engine.call('search.finishIndex', {});
  const hits = [];
  for (let after; after !== null;) {
    const page = await engine.call('search.query', { ...query, after });
    hits.push(...page.hits);
    after = page.next;
  }
  return hits;
}

/**
 * Everything that a user can see of a library, for comparing two. It leaves out what depends on when
 * they were read, and spells their store's path `<store>`.
 */
export async function libraryContents(engine: Engine) {
  const stores = await engine.call('stores.list', {});
  const listed = await allRows(engine, 'sessions.list', { subagents: true });
  const sessions = [];
  for (const { id } of listed.toSorted((left, right) => left.id.localeCompare(right.id))) {
    const checkpoints = [];
    for (const checkpoint of await allRows(engine, 'checkpoints.list', { sessionId: id })) {
      const raw = await allRows(engine, 'checkpoints.raw', { id: checkpoint.id });
      checkpoints.push({
        ...(await engine.call('checkpoints.get', { id: checkpoint.id })),
        raw: raw.filter((record) => record.replacedAt === null),
      });
    }
    const pending = await allRows(engine, 'approvals.list', { sessionId: id, states: ['pending'] });
    sessions.push({
      ...(await engine.call('sessions.get', { id })),
      checkpoints,
      pending: pending.map((approval) => ({ ...approval, requestedAt: 0, updatedAt: 0 })),
    });
  }
  let text = JSON.stringify({ sessions, usage: await engine.call('usage.report', { by: 'model' }) });
  for (const { id, path } of stores) text = text.replaceAll(id, '<store id>').replaceAll(path, '<store>');
  return JSON.parse(text);
}
