import type { QuestionAddress } from '../answers/requests.ts';
import { RESUME, resumeIdx, type Encoded, type WriteRow } from '../decode/rows.ts';
import { answerRowsOf } from './answer-rows.ts';
import type { Connection } from './connection.ts';
import type { SavedWrite } from './saved-rows.ts';
import { fingerprintSql } from './summaries.ts';
import type { Tables } from './tables.ts';
import type { SavedThread } from './thread.ts';

interface Answers extends Encoded {
  taskPath?: string;
}

function asWhitespace(signature: string): string {
  return BigInt(`0x1${signature}`).toString(2).replaceAll('0', ' ').replaceAll('1', '\t');
}

/** JSON takes the signature as whitespace. MessagePack has no room for it, but Python's table has a `task_path`. */
export function signed({ type, bytes }: Encoded, signature: string): Answers {
  return type === 'json'
    ? { type, bytes: Buffer.concat([Buffer.from(asWhitespace(signature)), bytes]) }
    : { type, bytes, taskPath: `stepback ${signature}` };
}

export function isSignedBy({ type, bytes, extra }: WriteRow, signature: string): boolean {
  if (type === 'json') return bytes.toString().startsWith(`${asWhitespace(signature)}[`);
  return extra.task_path === undefined || extra.task_path === `stepback ${signature}`;
}

/**
 * Makes `answers` the task's list, and deletes the `leftovers`, in one statement that does nothing unless the thread
 * is as it was seen. Of two that run at once, the row's key or its `xmin` lets one through. False for the other.
 */
export async function setAnswers(
  connection: Connection,
  tables: Tables,
  thread: SavedThread,
  address: QuestionAddress,
  answers: Answers | null,
  leftovers: SavedWrite[],
): Promise<boolean> {
  const values: unknown[] = [];
  const given = (value: unknown): string => `$${values.push(value)}`;
  const table = tables.name('checkpoint_writes');
  const threadId = given(thread.id);
  const unchanged = `${fingerprintSql(tables, threadId)} = ${given(thread.fingerprint)}`;
  const is = (row: SavedWrite): string =>
    `(thread_id = ${threadId} AND checkpoint_ns = ${given(row.namespace)} AND checkpoint_id = ${given(row.id)}
      AND task_id = ${given(row.taskId)} AND idx = ${given(row.idx)} AND xmin = ${given(row.written)}::xid)`;

  const { resume } = answerRowsOf(thread, address);
  const columns: Record<string, unknown> = { type: answers?.type, blob: answers?.bytes };
  if (answers?.taskPath && tables.has('checkpoint_writes', 'task_path')) columns.task_path = answers.taskPath;
  let write: string;
  if (!resume) {
    const row = {
      ...columns,
      thread_id: thread.id,
      checkpoint_ns: thread.entries.find(({ id }) => id === address.checkpoint)?.namespace,
      checkpoint_id: address.checkpoint,
      task_id: address.taskId,
      idx: resumeIdx(address.interrupt),
      channel: RESUME,
    };
    write = `INSERT INTO ${table} (${Object.keys(row).join()}) SELECT ${Object.values(row).map(given).join()}
             WHERE ${unchanged} ON CONFLICT DO NOTHING`;
  } else if (answers) {
    const changes = Object.entries(columns).map(([column, value]) => `${column} = ${given(value)}`);
    write = `UPDATE ${table} SET ${changes.join()} WHERE ${is(resume)} AND ${unchanged}`;
  } else {
    write = `DELETE FROM ${table} WHERE ${is(resume)} AND ${unchanged}`;
  }
  const tidy = `, tidied AS (DELETE FROM ${table} WHERE EXISTS (SELECT FROM answered) AND (${leftovers.map(is).join(' OR ')}))`;
  const sql = `WITH answered AS (${write} RETURNING 1) ${leftovers.length > 0 ? tidy : ''} SELECT FROM answered`;
  return (await connection.transaction('write', (query) => query(sql, values))).length > 0;
}
