import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { FIRST_SCREEN, type FirstMethod } from '#shared/first-screen.ts';

/** The text of the `Reply` to a call of the first screen, once. Undefined for what the engine must answer. */
export type FirstScreen = (method: unknown, input: unknown) => Promise<string | undefined>;

async function readReplies(libraryPath: string): Promise<[unknown, string][]> {
  if (!existsSync(libraryPath)) return [];
  const worker = new Worker(join(import.meta.dirname, 'first-screen-worker.cjs'), {
    workerData: libraryPath,
  });
  return (await once(worker, 'message'))[0];
}

/**
 * Reads the first rows in a thread while Electron is still starting. A utility process can only start after that,
 * and the engine's start would then compete with the page's.
 */
export function readFirstScreen(libraryPath: string): FirstScreen {
  // The engine meets the same fault, and says what it is.
  const reading = readReplies(libraryPath).then(
    (replies) => new Map(replies),
    () => new Map<unknown, string>(),
  );
  const unasked = new Set<unknown>(Object.keys(FIRST_SCREEN));
  return async (method, input) => {
    const isExpected =
      unasked.delete(method) && input === JSON.stringify(FIRST_SCREEN[method as FirstMethod]);
    return isExpected ? (await reading).get(method) : undefined;
  };
}
