import { decodeText } from '#core/io/text.ts';
import type { History, KeptCheckpoint } from '#core/library/contract/history.ts';
import { StepbackError } from '#shared/errors.ts';
import { asObject, parseJson, type JsonObject } from '#shared/json.ts';
import type { NativeExport, Source } from '../source.ts';
import { withMessages } from './format.ts';
import { SESSION_PART, THREAD_PART } from './session-update.ts';

/** The session file as it was last read. */
export function keptFile(history: History): Uint8Array {
  const record = history.records(null).find(({ key }) => key === SESSION_PART);
  if (record) return record.bytes;
  throw new StepbackError('unsupported', 'Stepback has seen no session file for this session.');
}

/** The exact text of each message up to the end of a checkpoint, on its own branch. */
export function messagesUpTo(history: History, checkpoint: KeptCheckpoint): string[] {
  return history
    .pathTo(checkpoint.nativeId)
    .filter(({ origin }) => origin === 'rebuilt')
    .flatMap(({ nativeId }) => history.records(nativeId))
    .map(({ bytes }) => decodeText(bytes));
}

/** The session with only these messages, and without what describes later ones. codetether rebuilds its indexes. */
export function sessionWith(
  history: History,
  messages: string[],
  change: (session: JsonObject) => JsonObject = () => ({}),
): string {
  const {
    pages: _pages,
    summary_index: _index,
    ...kept
  } = asObject(parseJson(decodeText(keptFile(history))));
  const session = {
    ...kept,
    metadata: { ...asObject(kept.metadata), run_checkpoint: null },
    messages: [],
    tool_uses: [],
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  };
  return withMessages(JSON.stringify({ ...session, ...change(session) }), messages);
}

function nativeContent(history: History, checkpoint: KeptCheckpoint | null): Uint8Array | string {
  if (checkpoint?.origin === 'rebuilt') return sessionWith(history, messagesUpTo(history, checkpoint));
  // A session that is only a RunCheckpoint exports as that.
  const stored = checkpoint ?? (history.records(null).length === 0 ? history.head() : null);
  return (stored && history.records(stored.nativeId)[0]?.bytes) ?? keptFile(history);
}

/** The session file, less its messages. A session that was never saved has one step, and only its log. */
export const neededUpTo: Source['neededUpTo'] = (history) => {
  const file = history.records(null).find(({ key }) => key === SESSION_PART);
  return {
    records: file ? [{ ...file, bytes: Buffer.from(sessionWith(history, [])) }] : history.records(null),
  };
};

export function exportNative(history: History, checkpoint: KeptCheckpoint | null): NativeExport {
  const [only, ...others] = history.records(null);
  if (only?.key === THREAD_PART && others.length === 0)
    return { extension: 'jsonl', chunks: () => [only.bytes] };
  const content = nativeContent(history, checkpoint);
  return { extension: 'json', chunks: () => [content] };
}
