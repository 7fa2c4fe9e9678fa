import { existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { onFile } from '#core/io/file-errors.ts';
import { replaceFile } from '#core/io/whole-file.ts';
import { takeLock } from '#core/ipc/lock.ts';
import { StepbackError } from '#shared/errors.ts';
import { isJsonObject, parseJsonOrText, type Json, type JsonObject } from '#shared/json.ts';
import { companionPath } from './location.ts';

// Passwords and access tokens stay out of the databases, so that no backup, export or query can carry one.

const LOCK_POLL_MS = 5;

function readAll(libraryPath: string): JsonObject {
  const path = companionPath(libraryPath, 'secrets');
  if (!existsSync(path)) return {};
  // A parser's own error would quote the text around the fault.
  const secrets = parseJsonOrText(onFile(path, () => readFileSync(path, 'utf8')));
  if (!isJsonObject(secrets))
    throw new StepbackError(
      'failed',
      `${path}: This file is damaged. Delete it, and give its passwords and tokens again.`,
    );
  return secrets;
}

export function readSecret(libraryPath: string, storeId: string): Json {
  return readAll(libraryPath)[storeId] ?? null;
}

/** It polls, since a wait that blocks would stall a holder in this same thread. */
async function lockSecrets(libraryPath: string): Promise<() => void> {
  const path = companionPath(libraryPath, 'secrets-lock');
  for (; ; await setTimeout(LOCK_POLL_MS)) {
    const release = onFile(path, () => takeLock(path));
    if (release) return release;
  }
}

/** Null forgets it. */
export async function writeSecret(libraryPath: string, storeId: string, secret: Json): Promise<void> {
  const release = await lockSecrets(libraryPath);
  try {
    const { [storeId]: previous, ...others } = readAll(libraryPath);
    if (secret === null && previous === undefined) return;
    const secrets = secret === null ? others : { ...others, [storeId]: secret };
    await replaceFile(companionPath(libraryPath, 'secrets'), JSON.stringify(secrets));
  } finally {
    release();
  }
}
