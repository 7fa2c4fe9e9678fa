import { basename, dirname, join } from 'node:path';
import type { z } from 'zod';
import { isFolder, stampFile, type StampedFile } from '#core/io/file-stamp.ts';
import { parseJsonBytes } from '#core/io/json-file.ts';
import { stampLinked, stampWithLinks } from '#core/io/linked-files.ts';
import type { Earlier } from '#core/library/contract/history.ts';
import type { Batch, SessionRef, SessionUpdate } from '#core/library/contract/updates.ts';
import type { Json } from '#shared/json.ts';
import type { ReadContext, StoreReader } from '../../source.ts';
import { checked, FILE_UNIT, fileCursors, sessionRef } from '../cursors.ts';
import { cursorSchema, fileIdentity, RUN_UNIT, type FileCursor } from './cursor.ts';
import { isJsonLinesName } from './documents.ts';
import type { FolderFormat, Seen } from './format.ts';
import { markKeptDocuments } from './kept-documents.ts';
import { changedSteps, runsIn, timelinesOf, type Timeline } from './runs.ts';
import { scanFile, vanished } from './scan.ts';

const BATCH_BYTES = 2 * 2 ** 20;
const HELD_BYTES = 64 * 2 ** 20;

type Files<Summary extends Json> = Map<string, FileCursor<Summary>>;

/** Which steps of a run to yield, and where their documents come from. */
interface Supply<Summary extends Json> {
  steps(before: Seen<Summary>[], after: Seen<Summary>[]): ReturnType<typeof changedSteps<Summary>>;
  bytesOf(seen: Seen<Summary>): Promise<Uint8Array | undefined>;
}

export function acceptsName({ collections }: { collections?: boolean }, name: string): boolean {
  return /\.json$/i.test(name) || (collections === true && isJsonLinesName(name));
}

/**
 * A pass scans the files that changed, yields what that changes in their sessions, and commits a file's cursor
 * only after all its sessions. Whatever stops it on the way, the next pass arrives at the same library.
 */
export class FolderReader<Schema extends z.ZodObject, Summary extends Json> implements StoreReader {
  private readonly format: FolderFormat<Schema, Summary>;
  private readonly store: string;
  private readonly cursor: z.ZodType<FileCursor<Summary>>;
  private alone = false;
  /** The last pass committed all that it found, so only `changed` files need a look. */
  private settled = false;
  /** Documents by hash, to spare a second read between scanning and yielding. */
  private readonly held = new Map<string, Uint8Array>();

  constructor(format: FolderFormat<Schema, Summary>, store: string) {
    this.format = format;
    this.store = store;
    this.cursor = cursorSchema(format.summary);
  }

  async *read(context: ReadContext): AsyncGenerator<Batch> {
    const before = fileCursors(this.cursor, context.cursors);
    const hint = this.settled ? context.changed : null;
    this.settled = false;
    try {
      const supply: Supply<Summary> = { steps: changedSteps, bytesOf: (seen) => this.bytesOf(seen) };
      this.settled = yield* this.advance(before, await this.scan(before, hint), supply, context);
    } finally {
      this.held.clear();
    }
  }

  /** Yields every document that the library has. The pass after it finds only what is new since. */
  async *replay(context: ReadContext, earlier: Earlier): AsyncGenerator<Batch> {
    this.findKind([...fileCursors(fileIdentity, earlier.cursors).keys()]);
    for (const [unit, cursor] of earlier.cursors) if (unit.startsWith(RUN_UNIT)) yield { unit, cursor };
    const { files, records } = markKeptDocuments(this.format, this.folder, context, earlier);
    const before = fileCursors(this.cursor, context.cursors);
    for (const name of before.keys()) files.delete(name);
    const supply: Supply<Summary> = {
      steps: (_, after) =>
        after.flatMap((seen, index) => (records.has(seen.hash) ? { seen, previous: after[index - 1] } : [])),
      bytesOf: async ({ hash }) => records.get(hash)?.bytes,
    };
    yield* this.advance(before, files, supply, context);
  }

  /** Gives true if every scanned file was committed. */
  private async *advance(
    before: Files<Summary>,
    scanned: Files<Summary>,
    supply: Supply<Summary>,
    { cursors, progress }: ReadContext,
  ): AsyncGenerator<Batch, boolean> {
    /** How many runs each file waits for. */
    const waiting = new Map<string, number>();
    const filesOf = new Map<string, string[]>();
    for (const [name, cursor] of scanned) {
      const runs = new Set([before.get(name), cursor].flatMap(runsIn));
      if (runs.size === 0) yield this.fileBatch(name, cursor);
      else waiting.set(name, runs.size);
      for (const run of runs) if (!filesOf.get(run)?.push(name)) filesOf.set(run, [name]);
    }
    const old = timelinesOf(before.values(), filesOf.keys(), this.format.prefers);
    const fresh = timelinesOf(new Map([...before, ...scanned]).values(), filesOf.keys(), this.format.prefers);

    const total = fresh.size;
    let done = 0;
    for (const [run, timeline] of fresh) {
      const ref = checked(sessionRef, cursors.get(RUN_UNIT + run));
      const whole = yield* this.updates(timeline, old.get(run)?.steps ?? [], ref, supply);
      for (const name of (whole && filesOf.get(run)) || []) {
        waiting.set(name, (waiting.get(name) ?? 0) - 1);
        const cursor = waiting.get(name) === 0 && scanned.get(name);
        if (cursor && waiting.delete(name)) yield this.fileBatch(name, cursor);
      }
      progress((done += 1), total);
      for (const byRun of [old, fresh, filesOf]) byRun.delete(run);
    }
    return waiting.size === 0;
  }

  /** A store that has gone was one file if the only file that it is known to have had bears its name. */
  private findKind(known: string[]): { lone: StampedFile | null; folder: boolean } {
    const [lone, folder] = [stampFile(this.store), isFolder(this.store)];
    this.alone = lone !== null || (!folder && known.includes(basename(this.store)));
    return { lone, folder };
  }

  private get folder(): string {
    return this.alone ? dirname(this.store) : this.store;
  }

  /** The files to look at by name, newest first, with null for one that is not there. */
  private list(known: string[], changed: readonly string[] | null): Map<string, StampedFile | null> {
    const files = new Map<string, StampedFile | null>();
    const accepts = (name: string): boolean => acceptsName(this.format, name);
    const { lone, folder } = this.findKind(known);

    if (folder && changed?.every((path) => dirname(path) === this.store)) {
      for (const path of changed.filter(accepts)) files.set(basename(path), stampLinked(path));
      return files;
    }
    for (const file of folder ? stampWithLinks(this.store, accepts) : lone ? [lone] : []) {
      files.set(basename(file.path), file);
    }
    for (const name of known) if (!files.has(name)) files.set(name, null);
    return files;
  }

  private async scan(before: Files<Summary>, changed: readonly string[] | null): Promise<Files<Summary>> {
    const scanned = new Map<string, FileCursor<Summary>>();
    let room = HELD_BYTES;
    const keep = (hash: string, bytes: Uint8Array): void => {
      if ((room -= bytes.length) > 0) this.held.set(hash, bytes);
    };
    for (const [name, file] of this.list([...before.keys()], changed)) {
      const cursor = before.get(name);
      if ((file?.stamp ?? null) === (cursor?.stamp ?? null)) continue;
      const scan = file && { file, before: cursor, alone: this.alone, keep };
      scanned.set(name, scan ? await scanFile(this.format, scan) : vanished(cursor));
    }
    return scanned;
  }

  /** Undefined if the file has changed since it was scanned. */
  private async bytesOf({ file: name, hash }: Seen<Summary>): Promise<Uint8Array | undefined> {
    const file = this.held.has(hash) ? null : stampFile(join(this.folder, name));
    if (file) {
      const keep = (digest: string, bytes: Uint8Array): void => void this.held.set(digest, bytes);
      await scanFile(this.format, { file, before: undefined, alone: this.alone, keep });
    }
    const bytes = this.held.get(hash);
    this.held.delete(hash);
    return bytes;
  }

  /** Gives false if a file changed under it, which leaves the run to the next pass. */
  private async *updates(
    timeline: Timeline<Summary>,
    before: Seen<Summary>[],
    frozen: SessionRef | undefined,
    supply: Supply<Summary>,
  ): AsyncGenerator<Batch, boolean> {
    const [first, last] = [timeline.steps[0], timeline.steps.at(-1)];
    if (!first || !last) return true;
    const ref = frozen ?? first.ref;
    const facts = this.format.session({ ...timeline, first, last, folder: this.folder, alone: this.alone });
    const batch = (update: Partial<SessionUpdate>): Batch => ({
      unit: RUN_UNIT + first.run,
      cursor: { ...ref },
      sessions: [{ ref, missing: timeline.missing, ...update, ...facts }],
    });

    let update: Partial<SessionUpdate> = {};
    let size = 0;
    for (const { seen, previous } of supply.steps(before, timeline.steps)) {
      const bytes = await supply.bytesOf(seen);
      if (!bytes) return false;
      if (size > BATCH_BYTES) {
        yield batch(update);
        [update, size] = [{}, 0];
      }
      const document = this.format.schema.parse(parseJsonBytes(bytes));
      const { checkpoints = [], usage, requests } = this.format.step({ document, bytes, seen, previous });
      (update.checkpoints ??= []).push(...checkpoints);
      if (usage) (update.usage ??= []).push(...usage);
      if (requests) update.requests = requests;
      size += bytes.length;
    }
    yield batch(update);
    return true;
  }

  private fileBatch(name: string, cursor: FileCursor<Summary>): Batch {
    const path = join(this.folder, name);
    const { faults, unfinished, code = 'other' } = cursor;
    return {
      unit: FILE_UNIT + name,
      cursor: cursor.stamp === null && cursor.seen.length === 0 ? null : cursor,
      clearProblems: true,
      problems: [
        ...faults.map((message) => ({ path, message })),
        ...(unfinished ? [{ path, code, message: unfinished }] : []),
      ],
    };
  }
}
