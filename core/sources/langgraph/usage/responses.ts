import type { UsageUpdate } from '#core/library/contract/updates.ts';
import { asString } from '#shared/json.ts';
import { totalTokens } from '#shared/model/usage.ts';
import { hasId, messagesWithin, type Message } from '../decode/messages.ts';
import { isOutput, SENDS } from '../decode/rows.ts';
import { allMessages, type Snapshot, type ThreadView } from '../decode/snapshots.ts';
import { decodeValue } from '../decode/values.ts';
import { chargesOf } from './charges.ts';

function isBilled(message: Message): boolean {
  return chargesOf(message).length > 0;
}

function idOf({ key, fields }: Message): string {
  return asString(fields.id) || key;
}

/** A list can hold one response twice, and a gateway can give all responses one id. */
function identityOf(message: Message): string {
  return `${idOf(message)}#${chargesOf(message).map(({ usage }) => `${totalTokens(usage)}/${usage.output}`)}`;
}

function responsesWritten({ row }: Snapshot): Message[] {
  // A `Send` only passes on what the state already holds.
  const outputs = row.writes.filter((write) => isOutput(write) && write.channel !== SENDS);
  return outputs.flatMap((write) => messagesWithin(decodeValue(write).value ?? null)).filter(isBilled);
}

/** The candidates that no earlier message is, by their keys. A key is the response's id, unless another has it. */
function newResponses(candidates: Message[], earlier: Message[]): Map<string, Message> {
  const ids = new Set(candidates.map(idOf));
  const known = earlier.filter((message) => ids.has(idOf(message)) && isBilled(message));
  const [seen, taken] = [new Set(known.map(identityOf)), new Set(known.map(idOf))];
  const responses = new Map<string, Message>();
  for (const message of candidates) {
    const [id, identity] = [idOf(message), identityOf(message)];
    if (!seen.has(identity)) responses.set(taken.has(id) ? identity : id, message);
    seen.add(identity);
    taken.add(id);
  }
  return responses;
}

/** Each response belongs to the first step that has it. Its key makes it count once, wherever else it shows. */
export function usageUpdates(
  snapshot: Snapshot,
  changed: Message[],
  earlier: Snapshot[],
  { outline, snapshots, scope }: ThreadView,
): UsageUpdate[] {
  const { id, at, parent } = snapshot;
  const isLast = outline.childrenOf(id).length === 0;
  const written = responsesWritten(snapshot);
  const before = parent !== null && outline.childrenOf(parent)[0]?.id === id ? snapshots.get(parent) : null;
  const candidates = [
    ...changed,
    ...messagesWithin(snapshot.state),
    ...(before ? responsesWritten(before).filter(hasId) : []),
    ...(isLast ? written.filter(hasId) : []),
  ].filter(isBilled);
  const inside = [parent, isLast ? id : null].flatMap((outer) =>
    outer === null ? [] : outline.subgraphTipsOf(outer),
  );
  const holders =
    candidates.length > 0 ? [...earlier, ...inside.flatMap((tip) => snapshots.get(tip.id) ?? [])] : [];
  const updates = (key: string, message: Message, counts: boolean): UsageUpdate[] =>
    chargesOf(message).map((charge, index) => ({
      ...charge,
      key: `${scope}:${key}${index > 0 ? `+${index}` : ''}`,
      usage: counts ? charge.usage : null,
      checkpoint: id,
      at,
    }));
  const held = new Set(written.every(hasId) ? [] : allMessages(snapshot).map(({ key }) => key));
  return [
    ...[...newResponses(candidates, holders.flatMap(allMessages))].flatMap(([key, message]) =>
      updates(key, message, true),
    ),
    // The reducer may yet give these an id, so they count only until the next checkpoint has them.
    ...written
      .filter((message) => !hasId(message) && !held.has(message.key))
      .flatMap((message, index) => updates(`${id}:${index}`, message, isLast)),
  ];
}
