import { onFile } from '#core/io/file-errors.ts';
import { writeEntries, type IndexEntry } from '#core/library/search/indexing.ts';
import { commitBatches, type Commit, type CommitJob, type WriteContext } from './commit-batch.ts';

/** The part of a sync that holds the library's write lock, in this thread or in another. */
export interface Writer {
  commit(job: CommitJob): Promise<Commit | null>;
  /** Gives the milliseconds that it took. */
  index(entries: IndexEntry[]): Promise<number>;
  close(): Promise<void>;
}

export function localWriter(context: WriteContext): Writer {
  const { library } = context;
  return {
    commit: async (job) => onFile(library.path, () => commitBatches(context, job)),
    async index(entries) {
      const started = performance.now();
      onFile(library.path, () => writeEntries(library, entries));
      return performance.now() - started;
    },
    close: async () => {},
  };
}
