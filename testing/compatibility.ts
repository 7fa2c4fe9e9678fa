import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Engine } from '#core/host/engine.ts';
import { allRows, exportBytes } from './library-contents.ts';

/** One folder for each release, with a library and a bundle that it wrote. */
export const RELEASES = join(import.meta.dirname, '..', 'fixtures', 'releases');

/** What the snapshot in each record holds. */
export const SNAPSHOT_FILES = { 'notes é.md': 'To do\r\n', 'src/tax.js': 'export const RATE = 0.2;\n' };

const digest = (content: string | Uint8Array): string => hash('sha256', content).slice(0, 16);

/** What no later version may lose. It leaves out wording and layout, which may change. */
export async function lastingFacts(engine: Engine) {
  const sessions = [];
  for (const { id, source, title, parentId, usage } of await allRows(engine, 'sessions.list', {
    subagents: true,
  })) {
    const steps = [];
    for (const step of await allRows(engine, 'checkpoints.list', { sessionId: id })) {
      const { items, state } = await engine.call('checkpoints.get', { id: step.id });
      const raw = await allRows(engine, 'checkpoints.raw', { id: step.id });
      const texts = items.map((item) => (item.kind === 'tool-call' ? item.arguments : item.text));
      steps.push([step.id, step.parentId, texts, state, raw.map(({ size }) => size)]);
    }
    const native = await exportBytes(engine, id, 'native');
    const approvals = await allRows(engine, 'approvals.list', { sessionId: id });
    sessions.push({
      id,
      source,
      title,
      parentId,
      usage: usage && { ...usage, doubts: undefined },
      steps: `${steps.length} ${digest(JSON.stringify(steps))}`,
      // A database's bytes depend on the release of SQLite that writes it.
      native: native.includes('SQLite format 3') ? 'a database' : digest(native),
      approvals: approvals
        .map(({ state, calls }) => `${state} ${calls.map(({ name }) => name).join()}`)
        .sort(),
    });
  }
  return sessions.sort((left, right) => (left.id < right.id ? -1 : 1));
}
