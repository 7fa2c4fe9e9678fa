import { hash } from 'node:crypto';
import { contentOf, estimateTokens } from '#shared/item-text.ts';
import { isJsonObject, type Json } from '#shared/json.ts';
import type { ContextItem } from '#shared/model/context.ts';
import type { Item, ToolCallItem } from '#shared/model/item.ts';

/** What trouble marks need to know of a step's items. It is kept with the row, so that they read no content. */
export interface StepTraits {
  /** By call id, a digest that is equal for calls that do the same. */
  calls?: Record<string, string>;
  /** It changed a file. */
  edits?: true;
  /** The request to the model was sent again. */
  retried?: true;
  /** An estimate of the tokens that it added. */
  size?: number;
}

function digestOf(text: string): string {
  return hash('sha1', text, 'base64url').slice(0, 12);
}

/** Equal for equal values, whatever the order of their keys. */
export function valueDigest(value: Json): string {
  const byKey = ([left]: [string, Json], [right]: [string, Json]): number => (left < right ? -1 : 1);
  return digestOf(
    JSON.stringify(value, (_key, inner: Json) =>
      isJsonObject(inner) ? Object.fromEntries(Object.entries(inner).sort(byKey)) : inner,
    ),
  );
}

/** Equal for items that say the same. Ids and times are left out, since they differ in every run. */
export function itemDigest(item: ContextItem): string {
  if (item.kind === 'tool-call') return valueDigest([item.name, item.arguments]);
  const label = item.kind === 'message' ? item.role : item.kind === 'tool-result' ? item.outcome : item.kind;
  const attached = item.kind === 'reasoning' ? [] : (item.attachments ?? []);
  return digestOf(
    [label, contentOf(item), ...attached.map((file) => file.base64 ?? file.location)].join('\0'),
  );
}

/** A shell call's other arguments, such as its description, change nothing of what it does. */
function callDigest(call: ToolCallItem): string {
  const { name, action } = call;
  return action?.type === 'shell'
    ? valueDigest([name, action.command, action.cwd ?? null])
    : itemDigest(call);
}

export function traitColumns(items: Item[]): { digest: string; traits: string } {
  const added = items.filter((item) => !item.carried);
  const said = added.filter((item) => item.kind !== 'event');
  const calls = said.filter((item) => item.kind === 'tool-call');
  const size = said.reduce((sum, item) => sum + estimateTokens(item), 0);
  const traits: StepTraits = {
    ...(calls.length > 0 && {
      calls: Object.fromEntries(calls.map((call) => [call.callId, callDigest(call)])),
    }),
    ...(said.some((item) => 'action' in item && item.action?.type === 'edit') && { edits: true }),
    ...(added.some((item) => item.kind === 'event' && item.retry) && { retried: true }),
    ...(size > 0 && { size }),
  };
  return { digest: digestOf(said.map(itemDigest).join()), traits: JSON.stringify(traits) };
}
