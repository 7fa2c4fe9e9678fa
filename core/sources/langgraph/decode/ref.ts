import { hash } from 'node:crypto';
import type { SessionRef } from '#core/library/contract/updates.ts';
import { isUrl } from '#shared/url.ts';

/** Names the database of a URL. Its user and settings are left out, since any of them leads to the same threads. */
function scopeSuffix(store: string): string {
  if (!isUrl(store)) return '';
  const { host, pathname, searchParams } = new URL(store);
  return `@${hash('sha256', JSON.stringify([host, pathname, searchParams.get('schema')]), 'hex').slice(0, 12)}`;
}

/**
 * A thread's session, by the id of its first checkpoint. A copy of a database, as from production to staging, has
 * agents of its own that wait for their own answers, so on a server the place counts too.
 */
export function refOf(store: string, threadId: string, first: string): SessionRef {
  return { nativeId: threadId, scope: first + scopeSuffix(store) };
}

/** The checkpoint that `refOf` was given. */
export function firstCheckpointOf(store: string, { scope }: SessionRef): string | null {
  return scope?.slice(0, scope.length - scopeSuffix(store).length) ?? null;
}
