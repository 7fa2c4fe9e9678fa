import { randomUUID } from 'node:crypto';
import { chmod, link, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '#shared/errors.ts';
import { fileError } from './file-errors.ts';

export type FileContent =
  string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const WRITE_BYTES = 2 ** 16;
const RETRY_AFTER_MS = [10, 50, 150, 300, 500, 1000];

/** Windows refuses to rename a file, or over one, while a virus scanner or any other program has it open. */
export async function retryWhileLocked(
  action: () => Promise<void>,
  platform = process.platform,
): Promise<void> {
  for (const delay of platform === 'win32' ? RETRY_AFTER_MS : []) {
    try {
      return await action();
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error))) throw error;
      await setTimeout(delay);
    }
  }
  return action();
}

/** Each write is a trip to another thread, which takes longer than making a line of a transcript. */
async function* inLargePieces(content: FileContent): AsyncGenerator<Uint8Array> {
  let [pieces, size]: [Uint8Array[], number] = [[], 0];
  for await (const piece of typeof content === 'string' || content instanceof Uint8Array
    ? [content]
    : content) {
    const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    pieces.push(bytes);
    if ((size += bytes.length) < WRITE_BYTES) continue;
    yield Buffer.concat(pieces);
    [pieces, size] = [[], 0];
  }
  yield Buffer.concat(pieces);
}

async function writeThenPublish(
  path: string,
  content: FileContent,
  mode: number,
  publish: (temporary: string) => Promise<void>,
): Promise<void> {
  // No reader, ours or an agent's, takes a hidden `.tmp` file for a run.
  const temporary = join(dirname(path), `.stepback-${randomUUID()}.tmp`);
  try {
    await writeFile(temporary, inLargePieces(content), { mode, flush: true });
    // The umask may have narrowed it. Some file systems have no modes.
    await chmod(temporary, mode).catch(() => {});
    await publish(temporary);
  } catch (error) {
    throw fileError(path, error);
  } finally {
    await retryWhileLocked(() => rm(temporary, { force: true }));
  }
}

/** Creates a private file and its folder, whole or not at all. Unlike a rename, a link never overwrites. */
export async function writeNewFile(path: string, content: FileContent): Promise<void> {
  await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
    throw fileError(dirname(path), error);
  });
  await writeThenPublish(path, content, 0o600, (temporary) => retryWhileLocked(() => link(temporary, path)));
}

/** Creates or replaces a file, whole or not at all. `beforeRename` runs at the last moment, and may throw. */
export async function replaceFile(
  path: string,
  content: FileContent,
  { mode = 0o600, beforeRename }: { mode?: number; beforeRename?: () => void } = {},
): Promise<void> {
  await writeThenPublish(path, content, mode, (temporary) =>
    retryWhileLocked(() => {
      beforeRename?.();
      return rename(temporary, path);
    }),
  );
}

/** Like `replaceFile`, for a library that wants a path to write to. It gets that of an empty, private file. */
export async function makeWholeFile(path: string, make: (temporary: string) => void): Promise<void> {
  await writeThenPublish(path, '', 0o600, (temporary) => {
    make(temporary);
    return retryWhileLocked(() => rename(temporary, path));
  });
}
