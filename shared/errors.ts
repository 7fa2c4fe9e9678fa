export type ErrorCode =
  | 'invalid' // The request itself is wrong.
  | 'not-found'
  | 'conflict' // Somebody else got there first, or what was shown has changed.
  | 'unsupported'
  | 'failed';

/** An error whose message is written for the user: it names the thing and the cause. */
export class StepbackError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = 'StepbackError';
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system, SQLite or Stepback error, or the empty string. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
