import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { onFile } from '#core/io/file-errors.ts';
import { rewriteJson } from '#core/io/json-spans.ts';
import { realPath } from '#core/io/real-path.ts';
import { decodeText } from '#core/io/text.ts';
import { writeNewFile } from '#core/io/whole-file.ts';
import { StepbackError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import type { JsonObject } from '#shared/json.ts';
import type { Guidance } from '#shared/model/field.ts';
import { folderOf, keptBytes, keptDocument, ownFileOf } from '../kit/json-folder/source.ts';
import type { ResumeTarget } from '../replying.ts';
import type { ForkRequest, PreparedFork } from '../source.ts';
import { recordsOf } from './approvals/sdks.ts';
import { refOf } from './format.ts';
import { resumeSnippet, writerOf } from './resume.ts';
import { slotsOf } from './slots.ts';
import { changeWithNested, keepsHistoryAtProvider, stateOf } from './state.ts';

const FILE_STEM = /^[^./\\\p{C}][^/\\\p{C}]{0,199}$/u;

function pathOf(request: ForkRequest): string {
  if (request.path !== undefined) return request.path;
  const named = (stem: string): string => join(folderOf(request), `${stem}.json`);
  if (request.nativeId !== undefined) {
    if (FILE_STEM.test(request.nativeId)) return named(request.nativeId);
    throw new StepbackError(
      'invalid',
      'The fork’s id names its file, so it cannot have a slash or start with a dot.',
    );
  }
  const name = request.history.ref.nativeId.replaceAll(/^\.+|-fork-\d+$/g, '');
  const stem = FILE_STEM.test(name) || !request.imported ? name : 'run';
  for (let number = 1; ; number += 1) {
    const path = named(`${stem}-fork-${number}`);
    if (!existsSync(path)) return path;
  }
}

/** A sandbox's state names folders and mounts, and a trace where to report, and with which key. */
function forgetMachine(document: JsonObject): void {
  delete document.sandbox;
  document.trace = null;
}

export function prepareFork(request: ForkRequest): PreparedFork {
  const { history, checkpoint, imported } = request;
  const path = pathOf(request);
  const document = keptDocument(history, checkpoint);
  const state = stateOf(document);
  const records = recordsOf(state);
  changeWithNested(document, records.clear);
  if (imported) changeWithNested(document, forgetMachine);
  const waiting = records.interruptionsOf(state).length;
  const resume = {
    text: 'The fork continues when your program loads its file.',
    snippets: [resumeSnippet(path, writerOf(state))],
  };
  return {
    plan: {
      nativeId: refOf(path, state).nativeId,
      path,
      pathIsChoosable: true,
      writes: `A copy of this save without its decisions.${waiting > 0 ? ` It will ask about ${plural(waiting, 'call')} again.` : ''}`,
      toolsThatRunAgain: [],
      warnings: keepsHistoryAtProvider(state)
        ? ['This run keeps its history at the provider, and the fork will share that history.']
        : [],
      resume,
    },
    slots: () => slotsOf(state),
    async write(claim) {
      const folder = dirname(path);
      onFile(folder, () => mkdirSync(folder, { recursive: true }));
      // A store goes by its real path.
      const ref = refOf(join(realPath(folder), basename(path)), stateOf(document));
      claim(ref);
      // An imported document is written anew, so that a repeated key cannot bring back what was cleared.
      await writeNewFile(
        path,
        imported
          ? JSON.stringify(document)
          : rewriteJson(decodeText(keptBytes(history, checkpoint)), document),
      );
      return { ref, path, resume };
    },
  };
}

export function guidanceFor(target: ResumeTarget): Guidance | null {
  const [path, head] = [ownFileOf(target), target.history.head()];
  if (path === null || !head) return null;
  const writer = writerOf(stateOf(keptDocument(target.history, head)));
  return { text: 'It continues when your program loads its file.', snippets: [resumeSnippet(path, writer)] };
}
