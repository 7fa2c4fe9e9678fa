import { StepbackError } from '#shared/errors.ts';
import { asObject, type JsonObject } from '#shared/json.ts';
import { listEntries } from '../decode/outline.ts';
import {
  TOO_LARGE,
  type CheckpointEntry,
  type CheckpointRow,
  type Encoded,
  type Thread,
  type WriteRow,
} from '../decode/rows.ts';
import type { Connection } from './connection.ts';
import { joinBody, parseCheckpoint, versionText } from './join-body.ts';
import {
  fetchRows,
  fetchValues,
  LARGEST_VALUE,
  type SavedBlob,
  type SavedCheckpoint,
  type SavedRows,
  type SavedValue,
  type SavedWrite,
} from './saved-rows.ts';
import { fingerprintOf } from './summaries.ts';
import type { Tables } from './tables.ts';
import { inOrderOfEffect } from './write-order.ts';

/** How much of a thread's large values is fetched ahead of the decoder. */
const AHEAD_BYTES = 16_000_000;

/** The decoder cannot await. This stops it at a value that has not been fetched, and it runs again after the fetch. */
class NotFetched extends Error {
  readonly checkpoint: string;

  constructor(checkpoint: string) {
    super();
    this.checkpoint = checkpoint;
  }
}

export class ThreadChanged extends StepbackError {
  constructor() {
    super('failed', 'The thread changed while it was being read. Try again.');
  }
}

function blobKey(namespace: string, channel: string, version: string): string {
  return `${namespace}\0${channel}\0${version}`;
}

/** One thread as it was in one snapshot. Read it within `attempt` or `attempts`. */
export class SavedThread implements Thread {
  readonly id: string;
  readonly entries: CheckpointEntry[];
  readonly skipped: string[];
  readonly keepsOnlyHead: boolean;
  readonly fingerprint: string;
  readonly savedWrites: SavedWrite[];
  readonly #connection: Connection;
  readonly #tables: Tables;
  readonly #checkpoints: Map<string, SavedCheckpoint>;
  readonly #blobs: Map<string, SavedBlob>;
  /** By checkpoint, each with its place in `savedWrites`. */
  readonly #writes: Map<string, [number, SavedWrite][]>;
  readonly #fetched = new Map<SavedValue, Buffer>();
  /** How many times a value was missing since the last result. */
  #misses = 0;

  constructor(connection: Connection, tables: Tables, id: string, { checkpoints, blobs, writes }: SavedRows) {
    const { entries, skipped } = listEntries(
      checkpoints.map((row) => ({
        id: row.id,
        namespace: row.namespace,
        parent: row.parent,
        stamp: `${row.id} ${row.written}`,
        unordered: true,
      })),
      writes.map((write) => ({ ...write, stamp: `${write.written} ${write.size}` })),
    );
    this.id = id;
    this.entries = [...entries.values()];
    this.keepsOnlyHead = tables.isShallow;
    // The shallow saver leaves the writes of the checkpoint before.
    this.skipped = tables.isShallow ? [] : skipped;
    this.fingerprint = fingerprintOf([...checkpoints, ...writes]);
    this.savedWrites = inOrderOfEffect(
      writes,
      this.entries.findLast(({ namespace }) => namespace === '')?.id ?? '',
    );
    this.#connection = connection;
    this.#tables = tables;
    this.#checkpoints = new Map(checkpoints.map((row) => [row.id, row]));
    this.#blobs = new Map(blobs.map((blob) => [blobKey(blob.namespace, blob.channel, blob.version), blob]));
    const placed = this.savedWrites
      .entries()
      .filter(([, write]) => entries.get(write.id)?.namespace === write.namespace);
    this.#writes = Map.groupBy(placed, ([, write]) => write.id);
  }

  writes(id: string): WriteRow[] {
    return (this.#writes.get(id) ?? []).map(([sequence, write]) => {
      const { taskId, idx, channel, taskPath } = write;
      const extra: JsonObject = taskPath === '' ? {} : { task_path: taskPath };
      return { taskId, idx, channel, sequence, extra, ...this.#encoded(write, id) };
    });
  }

  load(id: string): CheckpointRow | null {
    const row = this.#checkpoints.get(id);
    if (!row) return null;
    const checkpoint = parseCheckpoint(row.checkpoint);
    const blobs = new Map(
      this.#blobsOf(row, checkpoint).map((blob) => [blob.channel, this.#encoded(blob, id)]),
    );
    return {
      id,
      namespace: row.namespace,
      parent: row.parent,
      metadata: Buffer.from(row.metadata),
      writes: this.writes(id),
      extra: {},
      ...joinBody(row.checkpoint, checkpoint, blobs),
    };
  }

  /** Yields what `read` does. It is called again after each fetch, and must go on from its last result. */
  async *attempts<Result>(read: () => Iterable<Result>): AsyncGenerator<Result> {
    for (;;) {
      try {
        for (const result of read()) {
          this.#misses = 0;
          yield result;
        }
        return;
      } catch (error) {
        if (!(error instanceof NotFetched)) throw error;
        await this.#fetchAround(error.checkpoint);
      }
    }
  }

  async attempt<Result>(read: () => Result): Promise<Result> {
    return (await Array.fromAsync(this.attempts(() => [read()])))[0] as Result;
  }

  #blobsOf({ namespace }: SavedCheckpoint, checkpoint: JsonObject): SavedBlob[] {
    return Object.entries(asObject(checkpoint.channel_versions)).flatMap(
      ([channel, version]) =>
        this.#blobs.get(blobKey(namespace, channel, this.keepsOnlyHead ? '' : versionText(version))) ?? [],
    );
  }

  #encoded(value: SavedValue, checkpoint: string): Encoded {
    if (value.size > LARGEST_VALUE) return { type: TOO_LARGE, bytes: Buffer.alloc(0) };
    const bytes = value.bytes ?? this.#fetched.get(value);
    if (!bytes) throw new NotFetched(checkpoint);
    return { type: value.type, bytes };
  }

  /** Each miss in a row reaches twice as far back, since a delta channel is rebuilt from its ancestors. */
  async #fetchAround(id: string): Promise<void> {
    if (this.#misses === 0) this.#fetched.clear();
    const missed = this.entries.findIndex((entry) => entry.id === id);
    const from = Math.max(0, missed - 2 ** this.#misses++);
    const wanted = { checkpoint_blobs: new Set<SavedValue>(), checkpoint_writes: new Set<SavedValue>() };
    let bytes = 0;
    const want = (table: keyof typeof wanted, value: SavedValue): void => {
      if (value.bytes || value.size > LARGEST_VALUE || this.#fetched.has(value) || wanted[table].has(value))
        return;
      wanted[table].add(value);
      bytes += value.size;
    };
    const ahead = this.entries.slice(missed);
    for (const entry of [...ahead.splice(0, 1), ...this.entries.slice(from, missed).reverse(), ...ahead]) {
      if (bytes >= AHEAD_BYTES) break;
      const row = this.#checkpoints.get(entry.id) as SavedCheckpoint;
      for (const blob of this.#blobsOf(row, parseCheckpoint(row.checkpoint))) want('checkpoint_blobs', blob);
      for (const [, write] of this.#writes.get(entry.id) ?? []) want('checkpoint_writes', write);
    }
    await this.#connection.transaction('read', async (query) => {
      for (const table of ['checkpoint_blobs', 'checkpoint_writes'] as const) {
        const values = [...wanted[table]];
        for (const [index, found] of (await fetchValues(query, this.#tables.name(table), values)).entries()) {
          if (!found) throw new ThreadChanged();
          this.#fetched.set(values[index] as SavedValue, found);
        }
      }
    });
  }
}

export async function fetchThreads(
  connection: Connection,
  tables: Tables,
  ids: string[],
): Promise<SavedThread[]> {
  const rows = await connection.transaction('read', (query) => fetchRows(query, tables, ids));
  return rows.map((saved, index) => new SavedThread(connection, tables, ids[index] as string, saved));
}
