import { Thread } from '#core/ipc/thread.ts';
import { bytesOf } from '#core/library/search/indexing.ts';
import type { Writer } from './writer.ts';

/** Less is written sooner than a thread starts. */
const WORTH_A_THREAD_BYTES = 8 * 2 ** 20;
const HUGE_STEP_BYTES = 2 ** 17;
const BURST_ENDS_MS = 2000;

/**
 * Writes with `local` until a burst of work turns out to be large, then in a thread, so that the caller reads
 * meanwhile. The thread ends with the burst, and gives its memory back.
 */
export function overflowWriter(local: Writer, workerUrl: URL | string, libraryPath: string): Writer {
  let thread: Thread<Writer> | null = null;
  let [burstBytes, running] = [0, 0];
  let timer: NodeJS.Timeout | undefined;
  let ended: Promise<unknown> = Promise.resolve();

  const endBurst = (): void => {
    const ending = thread;
    [thread, burstBytes] = [null, 0];
    if (ending) ended = Promise.allSettled([ended, ending.close()]);
  };

  async function during<Result>(bytes: number, write: () => Promise<Result>): Promise<Result> {
    clearTimeout(timer);
    running += 1;
    if ((burstBytes += bytes) >= WORTH_A_THREAD_BYTES)
      thread ??= new Thread(workerUrl, { role: 'write', libraryPath });
    try {
      return await write();
    } finally {
      if (--running === 0) timer = setTimeout(endBurst, BURST_ENDS_MS).unref();
    }
  }

  return {
    commit(job) {
      const total = (size: 'bytes' | 'looseBytes'): number =>
        job.batches.reduce((sum, batch) => sum + batch[size], 0);
      // Copying huge records to a thread takes twice the memory, and as long as it saves.
      if (total('looseBytes') > total('bytes') / 2) return local.commit(job);
      return during(total('bytes'), () => thread?.call('commit', job) ?? local.commit(job));
    },
    index(entries) {
      const bytes = bytesOf(entries);
      // Reading such steps already takes all the memory that there is to spare.
      if (bytes > entries.length * HUGE_STEP_BYTES) return local.index(entries);
      return during(bytes, () => thread?.call('index', entries) ?? local.index(entries));
    },
    async close() {
      clearTimeout(timer);
      endBurst();
      await ended;
    },
  };
}
