import type { IHasher } from 'hash-wasm';
import { LRUCache } from 'lru-cache';
import {
  asNumber,
  asObject,
  asString,
  isJsonObject,
  sameJson,
  type Json,
  type JsonObject,
} from '#shared/json.ts';
import { applyMessageWrites, applyWrites, writtenTo } from './delta.ts';
import { asConversation, messagesWithin, type Message } from './messages.ts';
import type { Outline } from './outline.ts';
import { DELTA_SNAPSHOT } from './plain.ts';
import { remembered } from './remembered.ts';
import { START, timeOfId, type CheckpointRow, type Rows } from './rows.ts';
import { isRoutingChannel, tasksOf, type Schedule } from './tasks.ts';
import { BodyDecoder, decodeValue, languageOf, type Decoded } from './values.ts';

const USUAL_CHANNEL = 'messages';
const KEPT = 12;

/** A checkpoint, decoded, which LangGraph calls a `StateSnapshot`. It has nothing to do with snapshots of files. */
export interface Snapshot extends Schedule {
  row: CheckpointRow;
  /** Null where the row names none that can be older than it. */
  parent: string | null;
  unreadable: string | null;
  at: number | null;
  metadata: JsonObject;
  /** The channel that holds `messages`, if any does. */
  channel: string | null;
  messages: Message[];
  /** The graph's other channels. */
  state: JsonObject;
  /** What the caller passed, on the checkpoint that starts a turn. */
  input: Json | undefined;
  /** The nodes that an earlier input has started: a graph's `__start__`, or an `entrypoint`. */
  startedNodes: string[];
  deltaChannels: string[];
}

export const decodeMetadata = remembered((row: CheckpointRow): Decoded =>
  decodeValue({ type: 'json', bytes: row.metadata }),
);

export function metadataOf(row: CheckpointRow): JsonObject {
  return asObject(decodeMetadata(row).value);
}

function findConversation(channels: JsonObject): [string, Message[]] | null {
  for (const channel of [USUAL_CHANNEL, ...Object.keys(channels)]) {
    const messages = asConversation(channels[channel]);
    if (messages && (messages.length > 0 || channel === USUAL_CHANNEL)) return [channel, messages];
  }
  return null;
}

/** The delta channels that are stored only as writes, and so need the parent. */
function channelsToRebuild(
  { row, metadata, versions, state, channel }: Snapshot,
  parent?: Snapshot,
): string[] {
  const counted = Object.keys(asObject(metadata.counters_since_delta_snapshot));
  const candidates = row.parent === null ? [] : new Set([...counted, ...(parent?.deltaChannels ?? [])]);
  return [...candidates].filter((name) => name in versions && !(name in state) && name !== channel);
}

/** An edited or copied checkpoint need not say which of its absent channels are delta channels. */
function needsParent(snapshot: Snapshot): boolean {
  const { metadata, versions, state, channel } = snapshot;
  if (metadata.source === 'loop' || metadata.source === 'input')
    return channelsToRebuild(snapshot).length > 0;
  return Object.keys(versions).some(
    (name) => !isRoutingChannel(name) && !(name in state) && name !== channel,
  );
}

function rebuild(snapshot: Snapshot, parent: Snapshot): void {
  for (const name of channelsToRebuild(snapshot, parent)) {
    snapshot.deltaChannels.push(name);
    // The parent's writes belong to another branch, or were dropped, unless they moved the channel on.
    const moved = !sameJson(snapshot.versions[name], parent.versions[name]);
    const writes = moved ? writtenTo(name, parent.row.writes) : [];
    const isConversation =
      name === parent.channel ||
      name === USUAL_CHANNEL ||
      (snapshot.channel === null && writes.some((write) => asConversation(write)?.length));
    if (isConversation) {
      snapshot.channel = name;
      snapshot.messages = applyMessageWrites(name === parent.channel ? parent.messages : [], writes);
    } else {
      snapshot.state[name] = applyWrites(name, parent.state[name], writes);
    }
  }
}

/** Decodes a thread's checkpoints, keeping the last few, since a step is read against its parent. */
export class Snapshots {
  readonly #decoder = new BodyDecoder();
  readonly #kept = new LRUCache<string, Snapshot>({ max: KEPT });
  rows: Rows;

  constructor(rows: Rows) {
    this.rows = rows;
  }

  forget(id: string): void {
    this.#kept.delete(id);
  }

  get(id: string | null | undefined): Snapshot | null {
    // A loop, since a delta channel's last snapshot can be thousands of steps back.
    const waiting: Snapshot[] = [];
    let found: Snapshot | null = null;
    while (id != null && !found) {
      found = this.#kept.get(id) ?? null;
      if (found) break;
      const row = this.rows.load(id);
      if (!row) break;
      const snapshot = this.#decode(row);
      if (needsParent(snapshot)) waiting.push(snapshot);
      else found = snapshot;
      id = snapshot.parent;
    }
    if (found) this.#keep(found);
    for (const snapshot of waiting.reverse()) {
      if (found) rebuild(snapshot, found);
      found = this.#keep(snapshot);
    }
    return found;
  }

  #keep(snapshot: Snapshot): Snapshot {
    this.#kept.set(snapshot.id, snapshot);
    return snapshot;
  }

  #decode(row: CheckpointRow): Snapshot {
    const { value: body = {}, unreadable = null } = this.#decoder.decode(row);
    const metadata = metadataOf(row);
    const stored = asObject(body.channel_values);
    const deltaChannels: string[] = [];
    const own = Object.entries(stored).filter(([name]) => !isRoutingChannel(name));
    const state = Object.fromEntries(
      own.map(([name, value]) => {
        if (!isJsonObject(value) || !(DELTA_SNAPSHOT in value)) return [name, value];
        deltaChannels.push(name);
        return [name, value[DELTA_SNAPSHOT] ?? null];
      }),
    );
    const [channel, messages] = findConversation(state) ?? [null, []];
    if (channel !== null) delete state[channel];
    return {
      row,
      id: row.id,
      namespace: row.namespace,
      parent: row.parent !== null && row.parent < row.id ? row.parent : null,
      language: languageOf(row, body),
      unreadable,
      at: Date.parse(asString(body.ts) ?? '') || timeOfId(row.id),
      step: asNumber(metadata.step) ?? 0,
      metadata,
      versions: asObject(body.channel_versions),
      tasks: tasksOf(stored),
      channel,
      messages,
      state,
      input: stored[START],
      startedNodes: Object.entries(asObject(body.versions_seen)).flatMap(([node, seen]) =>
        START in asObject(seen) ? [node] : [],
      ),
      deltaChannels,
    };
  }
}

/** Every message that a checkpoint holds, in any channel. */
export function allMessages({ messages, state }: Snapshot): Message[] {
  return [...messages, ...messagesWithin(state)];
}

/** What reading one step needs to know of its whole thread. */
export interface ThreadView {
  /** The thread's first checkpoint, which its forks share. */
  scope: string;
  outline: Outline;
  snapshots: Snapshots;
  xxh3: IHasher;
}
