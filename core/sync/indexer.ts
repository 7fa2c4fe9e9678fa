import { setImmediate } from 'node:timers/promises';
import { onFile } from '#core/file-errors.ts';
import type { Library } from '#core/library/library.ts';
import { indexNextBatch } from '#core/library/search/indexing.ts';

/** Builds the search index in the time that passes over stores leave free. */
export class Indexer {
  readonly #library: Library;
  readonly #passes = new Set<Promise<unknown>>();
  #running: Promise<void> | null = null;
  #closed = false;

  constructor(library: Library) {
    this.#library = library;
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
  close(): void {
    this.#closed = true;
  }

  async #run(): Promise<void> {
    const library = this.#library;
    try {
      do {
        await setImmediate();
        while (this.#passes.size > 0) await Promise.all(this.#passes);
      } while (!this.#closed && onFile(library.path, () => indexNextBatch(library)));
    } finally {
      this.#running = null;
    }
  }
}
