import { Worker } from 'node:worker_threads';
import type { ApiEvent } from '#shared/api.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import type { PassResult, Syncer } from './syncer.ts';

export type WorkerTask =
  | { type: 'sync'; storeId: string; changed: string[] | null }
  | { type: 'release'; storeId: string }
  | { type: 'index' }
  | { type: 'close' };

export type WorkerMessage =
  { event: ApiEvent } | { id: number; result: unknown } | { id: number; error: string };

/** Syncs in a thread with its own connection, so that queries and decisions never wait behind parsing. */
export function workerSyncer(
  workerUrl: URL | string,
  libraryPath: string,
  emit: (event: ApiEvent) => void,
): Syncer {
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  let worker: Worker | null = null;
  let lastId = 0;

  const receive = (message: WorkerMessage): void => {
    if ('event' in message) return emit(message.event);
    const task = waiting.get(message.id);
    waiting.delete(message.id);
    if ('error' in message) task?.reject(new StepbackError('failed', message.error));
    else task?.resolve(message.result);
  };

  // After a crash, the next task starts another.
  const start = (): Worker => {
    let cause = 'it exited';
    return new Worker(new URL(workerUrl), { workerData: libraryPath })
      .on('message', receive)
      .on('error', (error) => (cause = messageOf(error)))
      .on('exit', () => {
        worker = null;
        for (const id of waiting.keys()) receive({ id, error: `Reading stores stopped: ${cause}` });
      });
  };

  const run = (task: WorkerTask): Promise<unknown> => {
    const outcome = Promise.withResolvers<unknown>();
    waiting.set(++lastId, outcome);
    (worker ??= start()).postMessage({ id: lastId, task });
    return outcome.promise;
  };

  return {
    sync: (storeId, changed) => run({ type: 'sync', storeId, changed }) as Promise<PassResult>,
    index: () => run({ type: 'index' }) as Promise<void>,
    async release(storeId) {
      if (worker) await run({ type: 'release', storeId });
    },
    async close() {
      if (worker) await run({ type: 'close' });
      await worker?.terminate();
    },
  };
}
