import { StepbackError } from '#shared/errors.ts';
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import { blockText, withBlockText } from '../kit/text-blocks.ts';
import type { MessageSlot, ResultSlot, Slots } from '../slots.ts';
import { callIdOf } from './state.ts';

function requireOwnHistory({ conversationId, previousResponseId }: JsonObject): void {
  if (!(conversationId ?? previousResponseId)) return;
  throw new StepbackError(
    'unsupported',
    'This run keeps its history at the provider, so an edited message or result would not reach the model.',
  );
}

/** What the provider's compaction has left. */
function sinceCompaction(items: JsonObject[]): JsonObject[] {
  return items.slice(items.findLastIndex(({ type }) => type === 'compaction') + 1);
}

function messageSlot(document: JsonObject, holder: JsonObject, field: string): MessageSlot {
  return {
    text: blockText(holder[field]),
    put(text) {
      requireOwnHistory(document);
      holder[field] = withBlockText(holder[field], text, 'input_text');
    },
  };
}

/** `entries` may hold further copies of the result, each beside the value that the tool returned. */
function resultSlot(document: JsonObject, result: JsonObject, entries: JsonObject[]): ResultSlot {
  const stored = JSON.stringify(result);
  return {
    callId: callIdOf(result) ?? '',
    tool: asString(result.name),
    text: blockText(result.output),
    put(text) {
      requireOwnHistory(document);
      const output = withBlockText(result.output, text, 'input_text');
      for (const entry of entries.filter(({ rawItem }) => JSON.stringify(rawItem) === stored)) {
        asObject(entry.rawItem).output = output;
        if ('output' in entry) entry.output = text;
      }
      result.output = output;
    },
  };
}

function objectsIn(list: Json | undefined): JsonObject[] {
  return asArray(list).map(asObject);
}

/** They change the document in place. The state is the context that the program gave the run. */
export function slotsOf(document: JsonObject): Slots {
  const generated = objectsIn(document.generatedItems);
  const entries = [...generated, ...objectsIn(asObject(document.lastProcessedResponse).newItems)];
  const all = [...objectsIn(document.originalInput), ...generated.map(({ rawItem }) => asObject(rawItem))];
  const items = sinceCompaction(all);
  const last = items.findLast(({ role }) => role === 'user');
  const isPlain = typeof document.originalInput === 'string' && items.length === all.length;
  const context = asObject(document.context);
  return {
    message: last
      ? messageSlot(document, last, 'content')
      : isPlain
        ? messageSlot(document, document, 'originalInput')
        : undefined,
    results: items
      .filter(({ type }) => type === 'function_call_result')
      .map((result) => resultSlot(document, result, entries)),
    state:
      context.context === undefined
        ? undefined
        : { value: context.context, put: (value) => (context.context = value) },
  };
}
