// What a schema cannot say. A bundle passes all of it before the first row is written.
import { checkpointIdOf, sessionIdOf } from '#core/library/ids.ts';
import type { Source } from '#core/sources/source.ts';
import { LIMITS } from '#shared/limits.ts';
import { sizeOf } from '../bundle/records.ts';
import type { BundleEntry, SessionHead } from '../bundle/schema.ts';
import { at, type BundledSession, type BundleFile } from './bundle-file.ts';

/** The sizes of a checkpoint's records, by key. */
type Sizes = Map<string, number>;

function requireNew(seen: { has(id: string): boolean }, id: string): void {
  if (seen.has(id)) throw new Error(`"${id}" is in the bundle twice.`);
}

function requireId(id: string, made: string): void {
  if (id !== made) throw new Error(`The id ${id} does not belong to its native id.`);
}

function checkHead(
  sources: readonly Source[],
  { id, source: name, nativeId, scope, layout }: SessionHead,
): void {
  const source = sources.find((each) => each.name === name);
  if (!source) throw new Error(`This version of Stepback does not know the source "${name}".`);
  requireId(id, sessionIdOf(name, { nativeId, scope: scope ?? undefined }));
  if (layout !== null && !source.layoutSchema?.safeParse(layout).success)
    throw new Error(`"layout" is not that of a ${source.label} session.`);
}

function checkParts(parts: BundleEntry<'parts'>[], base: Sizes | undefined): Sizes {
  const sizes: Sizes = new Map();
  for (const { key, native } of parts) {
    requireNew(sizes, key);
    const size = native ? sizeOf(native, base?.get(key) ?? 0) : 0;
    if (size === null)
      throw new Error(`The patch "${key}" does not fit a record of the checkpoint's parent.`);
    if (size > LIMITS.bundleValueBytes)
      throw new Error(
        `The record "${key}" is larger than the limit of ${LIMITS.bundleValueBytes / 2 ** 20} MiB.`,
      );
    sizes.set(key, size);
  }
  return sizes;
}

async function checkSession(bundle: BundleFile, session: BundledSession): Promise<void> {
  const { id } = session.head;
  const checkpoints = new Map<string | null, Sizes>();
  for await (const { entry, place } of bundle.entries(session, 'checkpoints')) {
    at(place, () => {
      requireNew(checkpoints, entry.nativeId);
      requireId(entry.id, checkpointIdOf(id, entry.nativeId));
      checkpoints.set(entry.nativeId, checkParts(entry.parts, checkpoints.get(entry.parentNativeId)));
    });
  }
  for await (const { entry, place } of bundle.entries(session, 'parts'))
    at(place, () => checkParts([entry], undefined));
  for await (const _ of bundle.entries(session, 'responses'));
  for await (const { entry, place } of bundle.entries(session, 'approvals')) {
    if (![entry.id, entry.checkpointId ?? id].every((each) => each.startsWith(id)))
      throw new Error(`${place}: It belongs to another session.`);
  }
}

export async function checkBundle(
  sources: readonly Source[],
  bundle: BundleFile,
  sessions: BundledSession[],
): Promise<void> {
  const ids = new Set<string>();
  for (const session of sessions) {
    at(session.place, () => {
      requireNew(ids, session.head.id);
      checkHead(sources, session.head);
    });
    ids.add(session.head.id);
    await checkSession(bundle, session);
  }
}
