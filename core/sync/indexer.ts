import { setImmediate } from 'node:timers/promises';
import { onFile } from '#core/io/file-errors.ts';
import type { Library } from '#core/library/library.ts';
import {
  bytesOf,
  LEAST_BATCH_BYTES,
  nextBatchBytes,
  readEntries,
  type IndexEntry,
} from '#core/library/search/indexing.ts';
import { purge } from '#core/library/write/purge.ts';
import type { Writer } from './writer.ts';

/** Builds the search index, and purges replaced text, in the time that passes over stores leave free. */
export class Indexer {
  readonly #library: Library;
  readonly #writer: Writer;
  readonly #passes = new Set<Promise<unknown>>();
  #running: Promise<void> | null = null;
  #closed = false;

  constructor(library: Library, writer: Writer) {
    this.#library = library;
    this.#writer = writer;
  }

  /** No batch starts until this pass has ended. */
  giveWayTo(pass: Promise<unknown>): void {
    const ended: Promise<unknown> = Promise.allSettled([pass]).then(() => this.#passes.delete(ended));
    this.#passes.add(ended);
  }

  /** Resolves when no step is left to index. */
  finish(): Promise<void> {
    return (this.#running ??= this.#run());
  }

  /** What is left stays queued in the library, for whichever process comes next. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#running]);
  }

  async #waitForTurn(): Promise<boolean> {
    await setImmediate();
    while (this.#passes.size > 0 && !this.#closed) await Promise.all(this.#passes);
    return !this.#closed;
  }

  /** Each batch is read while the one before it is written. */
  async #run(): Promise<void> {
    const library = this.#library;
    let batchBytes = LEAST_BATCH_BYTES;
    const write = async (entries: IndexEntry[]): Promise<void> => {
      batchBytes = nextBatchBytes(bytesOf(entries), await this.#writer.index(entries));
    };
    const read = (afterTicket: number): IndexEntry[] =>
      onFile(library.path, () => readEntries(library, afterTicket, batchBytes));
    try {
      let entries: IndexEntry[] = [];
      while (await this.#waitForTurn()) {
        const last = entries.at(-1);
        if (!last) onFile(library.path, () => purge(library));
        if (last) [, entries] = await Promise.all([write(entries), Promise.try(read, last.ticket)]);
        else if ((entries = read(0)).length === 0) return;
      }
    } finally {
      this.#running = null;
    }
  }
}
