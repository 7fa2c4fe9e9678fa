import { randomBytes } from 'node:crypto';
import type { SessionRef } from '#core/library/contract/updates.ts';
import { StepbackError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import type { Guidance } from '#shared/model/field.ts';
import type { ForkPlan } from '#shared/model/fork.ts';
import type { ForkRequest } from '../../source.ts';
import { invokeSnippets } from '../decode/guidance.ts';
import { refOf } from '../decode/ref.ts';
import { forkContent, type ForkContent } from './content.ts';
import { checkImported } from './imported.ts';

const ASKS_AT_ONCE = "The fork asks this step's question again, and appears in the inbox at once.";
const ASKS_ANEW =
  "Your edit may change this step's question, so the fork asks it only when your program runs the fork.";
const NODES_RUN =
  'When your program continues the fork, its next nodes run with the state that the bundle gave them.';

/** A fork as every saver has it. `place` completes "A new thread, in …". */
export function planFork(
  { store, history, checkpoint, nativeId, imported }: ForkRequest,
  place: string,
): { plan: ForkPlan; content: ForkContent; ref: SessionRef } {
  const threadId = nativeId ?? `${history.ref.nativeId}-fork-${randomBytes(3).toString('hex')}`;
  if (threadId.trim() === '' || !threadId.isWellFormed() || /\p{Cc}/u.test(nativeId ?? '')) {
    throw new StepbackError('invalid', 'A thread id must be text, without control characters.');
  }
  const content = forkContent(history, checkpoint);
  if (imported) checkImported(content);
  const ref = refOf(store.path, threadId, content.first);
  if (history.other(ref)) throw new StepbackError('conflict', `This run already has a thread "${threadId}".`);

  const { hasFinished } = content;
  const resume: Guidance = {
    text: hasFinished
      ? 'The turn had finished at this step. Give the fork its next input:'
      : 'Nothing runs until your program continues the fork:',
    snippets: invokeSnippets({ threadId, language: content.snapshot?.language ?? 'javascript' }, hasFinished),
  };
  const wasAsking = content.asksAtOnce();
  const plan: ForkPlan = {
    nativeId: threadId,
    path: store.path,
    pathIsChoosable: false,
    writes: `A new thread of ${plural(content.count, 'checkpoint')}, in ${place}.`,
    toolsThatRunAgain: content.toolsThatRunAgain,
    // It is read after any edit.
    get warnings(): string[] {
      return [
        ...content.warnings,
        ...(wasAsking ? [content.asksAtOnce() ? ASKS_AT_ONCE : ASKS_ANEW] : []),
        ...(imported && !hasFinished ? [NODES_RUN] : []),
      ];
    },
    resume,
  };
  return { plan, content, ref };
}
