import { homedir } from 'node:os';
import { v7 as newThreadId } from 'uuid';
import { StepbackError } from '#shared/errors.ts';
import { asObject, type JsonObject } from '#shared/json.ts';
import { onlyKeys } from '../kit/only-keys.ts';
import { EditedLines, filterLines } from '../kit/transcript/edited-lines.ts';
import { listFiles } from '../kit/transcript/files.ts';
import { writeTranscript } from '../kit/transcript/write.ts';
import type { ForkRequest, PreparedFork } from '../source.ts';
import { destinationOf, resumeGuidance } from './destination.ts';
import { modernized } from './first-format.ts';
import { conversationIn, importedMeta, moved, moveSettings } from './fork-lines.ts';
import { timeOfId } from './header.ts';
import { addressOf, headerOf, lastModel, linesOf, wholeRollout, type WholeRollout } from './kept-lines.ts';
import { isUuid, layout, nameTime } from './layout.ts';
import { slotsOf } from './slots.ts';

const OF_THE_SOURCE = /^(agent_|subagent_|parent_thread_id$|forked_from_|thread_source$)/;

/** A fork of a subagent is a thread of the user's own. */
function forkedMeta(meta: JsonObject, id: string, parent: string, timestamp: string): JsonObject {
  const kept = Object.fromEntries(Object.entries(meta).filter(([key]) => !OF_THE_SOURCE.test(key)));
  return {
    ...kept,
    ...(meta.session_id !== undefined && { session_id: id }),
    ...(asObject(meta.source).subagent !== undefined && { source: 'cli' }),
    id,
    forked_from_id: parent,
    timestamp,
  };
}

const NEEDS_BASE = 'Its first steps lie in a rollout file that Stepback has not seen.';

interface Draft {
  rollout: WholeRollout;
  header: JsonObject & { payload: JsonObject };
  lines: EditedLines;
}

function draftOf({ store, history, checkpoint, cwd, imported }: ForkRequest): Draft {
  const rollout = modernized(wholeRollout(history, checkpoint.nativeId), cwd ?? homedir());
  const [header, lines] = [headerOf(rollout), new EditedLines()];
  if (imported) {
    if (header.payload.history_base) throw new StepbackError('unsupported', NEEDS_BASE);
    const payload = importedMeta(header.payload, store.path, cwd);
    return {
      rollout: { ...rollout, records: filterLines(rollout.records, conversationIn) },
      header: { ...onlyKeys(header, ['ordinal']), type: 'session_meta', payload },
      lines,
    };
  }
  if (!cwd || !history.cwd || cwd === history.cwd) return { rollout, header, lines };
  moveSettings(rollout.records, lines, cwd);
  return { rollout, header: moved(header, history.cwd, cwd), lines };
}

export function prepareFork(request: ForkRequest): PreparedFork {
  const { store, history, checkpoint, nativeId, cwd, imported } = request;
  const thread = nativeId ?? newThreadId();
  if (!isUuid(thread))
    throw new StepbackError(
      'invalid',
      `A Codex thread’s id must be a UUID in lower case, and "${thread}" is not.`,
    );
  if (history.other({ nativeId: thread }) || listFiles(layout, store.path).files.has(thread))
    throw new StepbackError('conflict', `There is already a thread ${thread}.`);

  // The id's own time gives a plan and the fork made from it the same path.
  const name = { time: nameTime(new Date(timeOfId(thread) ?? Date.now())), thread, rollout: thread };
  const destination = destinationOf(store.path, imported ? {} : addressOf(history), name);
  const model = imported ? null : lastModel(history, checkpoint.nativeId);
  const resume = resumeGuidance(destination, cwd, model, cwd !== history.cwd);
  const { rollout, header, lines } = draftOf(request);
  return {
    plan: {
      nativeId: thread,
      path: destination.path,
      pathIsChoosable: false,
      writes: 'A new rollout file with a copy of the conversation up to the end of this step.',
      toolsThatRunAgain: [],
      warnings: header.payload.history_base ? [`${NEEDS_BASE} Codex must still have that file.`] : [],
      resume,
    },
    slots: () => slotsOf(rollout.records, lines, history.conversation(checkpoint.nativeId)),
    async write(claim) {
      // Turns count as inherited if they began before this time, so it must follow them on any clock.
      const timestamp = new Date(Math.max(Date.now(), (checkpoint.at ?? 0) + 1)).toISOString();
      const payload = forkedMeta(header.payload, thread, history.ref.nativeId, timestamp);
      claim({ nativeId: thread });
      await writeTranscript(destination.path, linesOf(rollout, { ...header, timestamp, payload }, lines));
      return { ref: { nativeId: thread }, path: destination.path, resume };
    },
  };
}
