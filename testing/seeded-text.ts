import { createHash } from 'node:crypto';

/** Text that is the same for a seed, and that compression cannot shrink by more than a quarter. */
export function seededText(seed: number, length: number): string {
  return createHash('shake128', { outputLength: length })
    .update(String(seed))
    .digest('base64url')
    .slice(0, length);
}
