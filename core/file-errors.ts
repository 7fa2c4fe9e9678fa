import { codeOf, messageOf, StepbackError } from '#shared/errors.ts';
import { LimitError } from '#shared/limits.ts';

const CAUSES: [code: RegExp, cause: string][] = [
  [/^(ENOENT|ENOTDIR)$/, 'No such file or folder.'],
  [/^(EACCES|EPERM)$/, 'Permission denied.'],
  [/^EEXIST$/, 'A file with this name already exists.'],
  [/^EISDIR$/, 'This is a folder, not a file.'],
  [/^(EROFS|SQLITE_READONLY)/, 'It is read-only.'],
  [/^(ENOSPC|SQLITE_FULL)$/, 'The disk is full.'],
  [/^SQLITE_(BUSY|LOCKED)/, 'The database is locked by another program. Try again when it has finished.'],
  [/^SQLITE_NOTADB$/, 'This is not a SQLite database.'],
  [/^SQLITE_CORRUPT/, 'The database is damaged.'],
  [/^SQLITE_CANTOPEN/, 'The database cannot be opened.'],
  [/^ERR_ENCODING_INVALID_ENCODED_DATA$/, 'This is not UTF-8 text. Save it as UTF-8.'],
];

/** Why a file could not be read or written, as a sentence that leaves the file's name to the caller. */
export function causeOf(error: unknown): string {
  const code = codeOf(error);
  return CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? messageOf(error);
}

/** Runs `action`, and names the file in any error that was not already written for the user. */
export function onFile<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw fileError(path, error);
  }
}

export function fileError(path: string, error: unknown): StepbackError {
  if (error instanceof StepbackError && !(error instanceof LimitError)) return error;
  return new StepbackError('failed', `${path}: ${causeOf(error)}`, { cause: error });
}
