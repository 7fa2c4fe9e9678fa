import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchEngine } from './engine.ts';
import { allRows } from './library-contents.ts';
import { copyFixture, FIXTURES, scratchFolder } from './scratch.ts';

export const expectedOf = (fixture: string) =>
  JSON.parse(readFileSync(join(FIXTURES, 'codex', `${fixture}.expected.json`), 'utf8'));

/** A thread's rollout files, the original first. */
export const filesOf = (root: string, thread = '') =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.includes('rollout-') && name.includes(thread))
    .sort()
    .map((name) => join(root, name));

export const recordsOf = (text: string | Buffer) =>
  text
    .toString()
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

export async function added(root: string) {
  const engine = scratchEngine();
  const report = await engine.call('stores.add', { paths: [root] });
  const session = (id: string) => engine.call('sessions.get', { id });
  const steps = async (sessionId: string) => {
    const rows = await allRows(engine, 'checkpoints.list', { sessionId });
    return Promise.all(rows.map(({ id }) => engine.call('checkpoints.get', { id }) as Promise<any>));
  };
  /** What people and the model said, as the model sees it after a step. */
  const said = async (id: string) =>
    (await allRows(engine, 'checkpoints.context', { id }))
      .filter((item) => item.kind === 'message' && item.role !== 'system' && !item.injected)
      .map((item) => item.text);
  return { root, engine, report, session, steps, said, sync: () => engine.call('stores.sync', {}) };
}

export const addedFixture = (name: string) => added(copyFixture(`codex/${name}`));

export const THREAD = '01a2ace3-0000-7000-8000-000000000001';
export const event = (type: string, more = {}) => ({ type: 'event_msg', payload: { type, ...more } });
export const item = (type: string, more = {}) => ({ type: 'response_item', payload: { type, ...more } });
export const message = (role: string, text: string) => item('message', { role, content: [{ text }] });
export const turn = (number: number, text: string) => [
  event('task_started', { turn_id: `01a2ace4-0000-7000-8000-00000000000${number}` }),
  message('user', text),
  event('user_message', { message: text }),
];

/** A root with one rollout of these records, after a header. */
export function rootWith(records: object[], meta = {}): string {
  const root = scratchFolder();
  const folder = join(root, 'sessions', '2026', '12', '25');
  const timestamp = '2026-12-25T11:09:00.000Z';
  const header = {
    type: 'session_meta',
    payload: { id: THREAD, timestamp, cwd: '/home/dev/project', ...meta },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, `rollout-2026-12-25T11-09-00-${THREAD}.jsonl`),
    [header, ...records].map((record) => `${JSON.stringify({ timestamp, ...record })}\n`).join(''),
  );
  return root;
}
