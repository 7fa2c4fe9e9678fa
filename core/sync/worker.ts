// The thread that `workerSyncer` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { Library } from '#core/library/library.ts';
import { SOURCES } from '#core/sources/registry.ts';
import { messageOf } from '#shared/errors.ts';
import { localSyncer } from './local-syncer.ts';
import type { WorkerMessage, WorkerTask } from './worker-syncer.ts';

const post = (message: WorkerMessage): void => parentPort?.postMessage(message);
const library = new Library(workerData as string);
const syncer = localSyncer({ library, sources: SOURCES, emit: (event) => post({ event }) });

async function perform(task: WorkerTask): Promise<unknown> {
  if (task.type === 'sync') return syncer.sync(task.storeId, task.changed);
  if (task.type === 'release') return syncer.release(task.storeId);
  if (task.type === 'index') return syncer.index();
  await syncer.close();
  return library.close();
}

parentPort?.on('message', ({ id, task }: { id: number; task: WorkerTask }) => {
  perform(task).then(
    (result) => post({ id, result }),
    (error: unknown) => post({ id, error: messageOf(error) }),
  );
});
