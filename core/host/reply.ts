import type { Reply } from '#shared/api.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';

export function errorReply(error: unknown): string {
  const known = error instanceof StepbackError;
  if (!known) console.error(error);
  const reply: Reply = {
    ok: false,
    error: { code: known ? error.code : 'failed', message: messageOf(error) },
  };
  return JSON.stringify(reply);
}

/** Runs `action`, and gives its result or its error as the text of a `Reply`. */
export async function replyOf(action: () => unknown): Promise<string> {
  try {
    return JSON.stringify({ ok: true, result: await action() } satisfies Reply);
  } catch (error) {
    return errorReply(error);
  }
}
