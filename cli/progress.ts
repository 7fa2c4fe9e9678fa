import { basename } from 'node:path';
import type { Engine } from '#core/host/engine.ts';
import { plural } from '#shared/format.ts';
import { ACTIVITY_VERBS } from '#shared/model/store.ts';
import { oneLine, visibleText } from '#shared/visible-text.ts';
import { printNote } from './output.ts';

const QUIET_AT_FIRST_MS = 500;
const STEPS_WORTH_A_NOTE = 10_000;
const CLEAR_LINE = '\r\u001b[K';

/** Reports long reads on standard error: one changing line on a terminal, else a line now and then. */
export function showProgress(engine: Pick<Engine, 'subscribe'>): () => void {
  const { stderr } = process;
  let dueAt: number | null = null;
  let shown = false;

  function clear(): void {
    if (shown && stderr.isTTY) stderr.write(CLEAR_LINE);
    [shown, dueAt] = [false, null];
  }

  const unsubscribe = engine.subscribe((event) => {
    if (event.type !== 'progress') return;
    const { activity, path, done, total, checkpoints, finished } = event.progress;
    if (finished) return clear();
    // An upgrade is reported once, at its start.
    dueAt ??= Date.now() + (activity === 'upgrade' ? 0 : QUIET_AT_FIRST_MS);
    if (Date.now() < dueAt) return;

    const share = total > 0 ? `${Math.floor((100 * done) / total)}%` : [];
    const figures = [share, activity ? [] : plural(checkpoints, 'checkpoint')].flat().join(', ');
    const name = oneLine(visibleText(basename(path)), 40);
    const line = `${ACTIVITY_VERBS[activity ?? 'read']} ${name}${figures && `: ${figures}`}`;
    stderr.write(stderr.isTTY ? `${CLEAR_LINE}${line}` : `${line}\n`);
    [shown, dueAt] = [true, Date.now() + (stderr.isTTY ? 100 : 2000)];
  });
  return () => {
    unsubscribe();
    clear();
  };
}

/** No process stays behind to build the search index, so a command does it before it exits. */
export async function finishIndex(engine: Engine, steps = 0): Promise<void> {
  if (steps >= STEPS_WORTH_A_NOTE) printNote(`Indexing ${plural(steps, 'step')} for search…`);
  await engine.call('search.finishIndex', {});
}
