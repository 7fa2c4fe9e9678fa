import { decodeText } from '#core/io/text.ts';
import type { History } from '#core/library/contract/history.ts';
import type { SessionUpdate } from '#core/library/contract/updates.ts';
import { parseJsonOrText } from '#shared/json.ts';
import type { KnownSession } from './cursors.ts';
import { parseDocument } from './format.ts';
import { messagesUpTo, sessionWith } from './kept-session.ts';
import type { Layout } from './layout.ts';
import { COPIES, type StoredCheckpoint } from './run-checkpoint.ts';
import { SESSION_PART, sessionUpdate, THREAD_PART, type UnitContent } from './session-update.ts';
import { THREAD_LOG } from './thread.ts';

function keptCheckpoints(history: History): StoredCheckpoint[] {
  const stored = history.checkpoints().filter(({ origin }) => origin === 'stored');
  return stored
    .flatMap(({ nativeId }) => history.records(nativeId))
    .flatMap(({ key, bytes }) => {
      const document = parseDocument(bytes);
      const copy = key === COPIES.file ? 'file' : 'metadata';
      return document?.kind === 'run-checkpoint' ? { value: document.value, copy, bytes } : [];
    });
}

/** The session file as it stood at the end of each branch that codetether has since rewritten, and as it was last. */
function* keptFiles(history: History): Generator<Uint8Array> {
  const file = history.records(null).find(({ key }) => key === SESSION_PART);
  if (!file) return;
  const steps = history.checkpoints();
  const inner = new Set(steps.flatMap(({ parent }) => parent ?? []));
  const head = history.head()?.nativeId;
  for (const step of steps.filter(({ nativeId }) => !inner.has(nativeId) && nativeId !== head))
    yield Buffer.from(sessionWith(history, messagesUpTo(history, step)));
  yield file.bytes;
}

/** The thread log is kept only of a session that was never saved. */
function keptLog(history: History): Pick<UnitContent, 'thread' | 'readThreadLog'> {
  const [only, ...others] = history.records(null);
  const bytes = only?.key === THREAD_PART && others.length === 0 ? only.bytes : Buffer.of();
  const thread = THREAD_LOG.empty();
  for (const line of decodeText(bytes).split('\n')) THREAD_LOG.add(thread, parseJsonOrText(line));
  return { thread, readThreadLog: () => bytes };
}

/** Reads a session from its kept records. */
export function replaySession(
  layout: Layout,
  content: Pick<UnitContent, 'unit' | 'approvals' | 'kept'>,
  history: History,
  earlier: KnownSession,
): { updates: SessionUpdate[]; known: KnownSession } {
  const updates: SessionUpdate[] = [];
  // Each step keeps its place, and is yielded anew.
  const places = Object.entries(earlier.yielded.checkpoints).map(([id, [order]]) => [id, [order, '']]);
  let known: KnownSession = {
    ...earlier,
    yielded: { ...earlier.yielded, checkpoints: Object.fromEntries(places) },
  };
  const former = keptCheckpoints(history);
  // These follow from the thread log too, which is not kept.
  const { status, startedAt, lastActivityAt, fields, notices } = history.facts();
  const files = [...keptFiles(history)];
  for (const bytes of files.length > 0 ? files : [null]) {
    const documents = [(bytes && parseDocument(bytes)) ?? []].flat();
    const result = sessionUpdate(layout, { ...content, ...keptLog(history), documents, former }, known);
    if (!result) continue;
    known = { ...result.known, named: earlier.named };
    updates.push({ ...result.update, status, startedAt, lastActivityAt, fields, notices });
  }
  return { updates, known };
}
