import { StepbackError } from '#shared/errors.ts';

/** The error leaves the part out, since it may be a password. */
export function decodeUrlPart(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new StepbackError('invalid', 'A % in this URL begins no escape. Write it as %25.');
  }
}
