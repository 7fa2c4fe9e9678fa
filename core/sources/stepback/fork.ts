import { randomBytes } from 'node:crypto';
import { dirname } from 'node:path';
import { shellSnippet } from '#core/io/shell.ts';
import type { History } from '#core/library/contract/history.ts';
import { plural } from '#shared/format.ts';
import { asObject } from '#shared/json.ts';
import type { Guidance } from '#shared/model/field.ts';
import { EditedLines, filterLines } from '../kit/transcript/edited-lines.ts';
import { recordsInOrder, requireFreePath, writeTranscript } from '../kit/transcript/write.ts';
import type { ForkRequest, PreparedFork } from '../source.ts';
import { headerOf, journalPath } from './journal.ts';
import { slotsOf } from './slots.ts';

function folderOf(store: string): string {
  return store.endsWith('.jsonl') ? dirname(store) : store;
}

export function resumeOf(history: History, run: string, store: string): Guidance {
  if (asObject(history.address).demo)
    return {
      text: 'The demo agent continues it.',
      snippets: [shellSnippet('Continue', { run: ['stepback', 'demo', '--run', run] })],
    };
  const code = `const run = openRun(${JSON.stringify({ id: run, folder: folderOf(store) })});\nconst { messages, state } = run.load();`;
  return {
    text: 'Start your agent with this run id. It continues from what `load` gives it.',
    snippets: [{ label: 'JavaScript', language: 'javascript', code }],
  };
}

export function prepareFork({
  store,
  history,
  checkpoint,
  nativeId,
  cwd,
  imported,
}: ForkRequest): PreparedFork {
  const run = nativeId ?? `${history.ref.nativeId}-fork-${randomBytes(3).toString('hex')}`;
  const path = journalPath(folderOf(store.path), run);
  requireFreePath(path);
  const steps = history.pathTo(checkpoint.nativeId).map((step) => step.nativeId);
  const header = headerOf({
    run,
    title: history.title,
    cwd: cwd ?? undefined,
    forkOf: { run: history.ref.nativeId, checkpoint: checkpoint.nativeId },
    demo: asObject(history.address).demo ? true : undefined,
  });
  const resume = resumeOf(history, run, store.path);
  const [kept, lines] = [recordsInOrder(history, steps), new EditedLines()];
  // A second header would name another folder.
  const records = imported ? filterLines(kept, (line) => (line.type === 'checkpoint' ? line : null)) : kept;
  return {
    plan: {
      nativeId: run,
      path,
      pathIsChoosable: false,
      writes: `A new journal with ${plural(steps.length, 'step')}.`,
      toolsThatRunAgain: [],
      warnings: [],
      resume,
    },
    slots: () => slotsOf(records, lines),
    async write(claim) {
      claim({ nativeId: run });
      await writeTranscript(path, [
        JSON.stringify(header),
        ...records.map((record) => lines.bytesOf(record)),
      ]);
      return { ref: { nativeId: run }, path, resume };
    },
  };
}
