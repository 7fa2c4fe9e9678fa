// How the files after one step differ from those after another, in any two sessions.
import { diffSnapshots } from '#core/features/snapshots/contents.ts';
import type { FileDiff, FileList } from '#shared/model/files.ts';
import type { FileReader } from './file-reader.ts';
import { recordedBetween, type Difference, type Side } from './recorded-between.ts';
import { scopeOf, type Scope } from './scope.ts';
import { hunksOf } from './snapshotted.ts';
import type { SnapshotPair } from './tree-changes.ts';

/** Each id is a checkpoint's, or a session's for its head. */
export class FileComparison {
  readonly #reader: FileReader;
  readonly #left: Scope;
  readonly #right: Scope;
  readonly #span: SnapshotPair | null;

  constructor(reader: FileReader, { left, right }: { left: string; right: string }) {
    this.#reader = reader;
    this.#left = scopeOf(reader.library, { id: left, first: 0 });
    this.#right = scopeOf(reader.library, { id: right, first: 0 });
    const [before, after] = [this.#left, this.#right].map(
      ({ session, last }) => reader.stepsOf(session)[last]?.after,
    );
    this.#span = before && after ? { before, after } : null;
  }

  async #recorded(): Promise<Difference[]> {
    const reader = this.#reader;
    const sideOf = async (scope: Scope): Promise<Side> => ({
      scope,
      edits: await reader.editsOf(scope.session),
      workspace: reader.workspaceOf(scope.session),
    });
    return recordedBetween(reader, await sideOf(this.#left), await sideOf(this.#right));
  }

  async list(): Promise<FileList> {
    const [span, { session }] = [this.#span, this.#right];
    const rest = {
      userFiles: [],
      stepsWithoutSnapshot: 0,
      shared: false,
      start: null,
      sessionId: session.id,
      workspace: this.#reader.workspaceOf(session),
    };
    if (!span)
      return {
        complete: false,
        files: (await this.#recorded()).map(({ file }) => file),
        omitted: [],
        ...rest,
      };
    const { changes } = await diffSnapshots(span.before, span.after);
    const omitted = new Map([...span.before.omitted, ...span.after.omitted].map((each) => [each.path, each]));
    return {
      complete: true,
      files: changes.map(({ path, change, added, removed, isBinary }) => ({
        path,
        change,
        added,
        removed,
        net: true,
        ...(isBinary && { binary: true }),
      })),
      omitted: [...omitted.values()],
      ...rest,
    };
  }

  async diff(path: string): Promise<FileDiff> {
    if (this.#span) return [{ hunks: await hunksOf(this.#span, path), step: null }];
    return (await this.#recorded()).find(({ file }) => file.path === path)?.diff ?? [];
  }
}
