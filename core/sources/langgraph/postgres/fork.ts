import { StepbackError } from '#shared/errors.ts';
import type { ForkRequest, PreparedFork } from '../../source.ts';
import { planFork } from '../fork/plan.ts';
import { connectionTo, withConnection, type Query } from './connection.ts';
import { insertThread } from './new-thread.ts';
import { findTables, TABLES, type Tables } from './tables.ts';

async function checkTarget(query: Query, tables: Tables, threadId: string): Promise<void> {
  if (tables.isShallow)
    throw new StepbackError(
      'unsupported',
      'ShallowPostgresSaver keeps no history, so its threads cannot be forked.',
    );
  tables.require(['INSERT'], TABLES);
  const selects = TABLES.map((table) => `SELECT FROM ${tables.name(table)} WHERE thread_id = $1`);
  if ((await query(`${selects.join(' UNION ALL ')} LIMIT 1`, [threadId])).length > 0)
    throw new StepbackError('conflict', `The schema "${tables.schema}" already has a thread "${threadId}".`);
}

export async function prepareFork(request: ForkRequest): Promise<PreparedFork> {
  const { store } = request;
  const { plan, content, ref } = planFork(request, 'the same schema');
  const inTarget = (
    kind: 'read' | 'write',
    work?: (query: Query, tables: Tables) => Promise<void>,
  ): Promise<void> =>
    withConnection(connectionTo(store), (connection) =>
      connection.transaction(kind, async (query) => {
        // Two forks that take one name must not mix their rows.
        if (kind === 'write')
          await query('SELECT pg_advisory_xact_lock(hashtext($1))', [`stepback ${ref.nativeId}`]);
        const [tables] = await findTables(query, connection.address);
        await checkTarget(query, tables, ref.nativeId);
        await work?.(query, tables);
      }),
    );
  await inTarget('read');
  return {
    plan,
    slots: content.slots,
    async write(claim) {
      claim(ref);
      await inTarget('write', (query, tables) => insertThread(query, tables, ref.nativeId, content.rows()));
      return { ref, path: store.path, resume: plan.resume };
    },
  };
}
