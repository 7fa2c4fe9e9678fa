import { setImmediate } from 'node:timers/promises';
import { Packer } from '#core/library/content/packer.ts';
import type { Batch } from '#core/library/contract/updates.ts';
import type { Json } from '#shared/json.ts';
import { encodeBatch, type EncodedBatch } from './encode-batch.ts';

/** Bounds the memory that waits, and how long one transaction keeps other writers out. */
const MOST_WAITING_BYTES = 16 * 2 ** 20;
/** A commit costs as much as writing dozens of small batches, so a reader that goes on gets this long for more. */
const GATHER_MS = 25;

/** False when the store has moved on, and nothing was written. */
type CommitAll = (batches: EncodedBatch[]) => Promise<boolean>;

/**
 * Lets a reader run ahead of its commits. A lone batch is committed at once, and those that arrive soon
 * after share the next transaction. After a commit that fails or is refused, nothing more is committed.
 */
export class CommitQueue {
  readonly #commitAll: CommitAll;
  readonly #packer = new Packer();
  #waiting: EncodedBatch[] = [];
  #waitingBytes = 0;
  #inFlight: Promise<void> | null = null;
  #gathering: NodeJS.Timeout | undefined;
  #end: { error: unknown } | 'refused' | null = null;

  constructor(commitAll: CommitAll) {
    this.#commitAll = commitAll;
  }

  /** Keeps `cursors` abreast of the reader. False if a batch was refused. What was read before a fault is kept. */
  async drain(
    batches: Iterable<Batch> | AsyncIterable<Batch>,
    cursors: Map<string, Json>,
    stop: AbortSignal,
  ): Promise<boolean> {
    try {
      for await (const batch of batches) {
        if (stop.aborted || !(await this.add(batch))) break;
        if (batch.cursor === null) cursors.delete(batch.unit);
        else if (batch.cursor !== undefined) cursors.set(batch.unit, batch.cursor);
        // Lets other stores have their turn, so that a long import does not hold up a live run.
        await setImmediate();
      }
    } finally {
      await Promise.allSettled([this.finish()]);
    }
    return this.finish();
  }

  /** Resolves when there is room for another, and with false if reading on is of no use. */
  async add(batch: Batch): Promise<boolean> {
    const encoded = encodeBatch(batch, this.#packer);
    this.#waiting.push(encoded);
    this.#waitingBytes += encoded.bytes;
    if (!this.#gathering) this.#sendIfFree();
    if (this.#waitingBytes >= MOST_WAITING_BYTES) {
      await this.#inFlight;
      this.#sendIfFree();
    }
    return this.#end === null;
  }

  /** Waits for every batch. False if one was refused. */
  async finish(): Promise<boolean> {
    for (this.#sendIfFree(); this.#inFlight; this.#sendIfFree()) await this.#inFlight;
    clearTimeout(this.#gathering);
    if (this.#end && this.#end !== 'refused') throw this.#end.error;
    return this.#end === null;
  }

  #sendIfFree(): void {
    if (this.#inFlight || this.#end || this.#waiting.length === 0) return;
    const group = this.#waiting;
    [this.#waiting, this.#waitingBytes] = [[], 0];
    this.#inFlight = this.#packer
      .compressed()
      .then(() => this.#commit(group))
      .then(
        (accepted) => (accepted ? null : ('refused' as const)),
        (error: unknown) => ({ error }),
      )
      .then((end) => {
        [this.#end, this.#inFlight] = [end, null];
        this.#gather();
      });
  }

  #gather(): void {
    clearTimeout(this.#gathering);
    this.#gathering = setTimeout(() => {
      this.#gathering = undefined;
      this.#sendIfFree();
    }, GATHER_MS);
  }

  async #commit(batches: EncodedBatch[]): Promise<boolean> {
    try {
      return await this.#commitAll(batches);
    } catch (error) {
      if (batches.length === 1) throw error;
      // A batch that cannot be written must not cost those before it.
      for (const batch of batches) if (!(await this.#commitAll([batch]))) return false;
      return true;
    }
  }
}
