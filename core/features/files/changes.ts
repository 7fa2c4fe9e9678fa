// What some steps changed: snapshots say what they can, and recorded edits the rest.
import { isCaptured } from '#core/features/snapshots/snapshot.ts';
import { hookedWorkIn } from '#core/features/snapshots/working.ts';
import { stepAt } from '#core/library/read/files.ts';
import type { FileSteps } from '#shared/api/files.ts';
import { StepbackError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import type { ChangedFile, FileDiff, FileList, StepPlace } from '#shared/model/files.ts';
import type { FileReader } from './file-reader.ts';
import { isOutside, pathIn, wholePath } from './paths.ts';
import type { RecordedEdit } from './recorded-edits.ts';
import { recordedPatch } from './recorded-patch.ts';
import { byPath, composeTrack, eachEdit, recordedFiles, tracksOf, type Track } from './recorded.ts';
import { placeOf, scopeOf, type Scope } from './scope.ts';
import { coverageOf, type Coverage, type Interval } from './snapshot-steps.ts';
import {
  chainsOf,
  hunksOf,
  lostFiles,
  snapshottedFile,
  snapshottedPatch,
  type ChangeChain,
} from './snapshotted.ts';

export class Changes {
  readonly #reader: FileReader;
  readonly scope: Scope;
  readonly coverage: Coverage;
  readonly workspace: string | null;

  constructor(reader: FileReader, steps: FileSteps) {
    this.#reader = reader;
    this.scope = scopeOf(reader.library, steps);
    this.coverage = coverageOf(reader.stepsOf(this.scope.session), this.scope);
    this.workspace = reader.workspaceOf(this.scope.session);
  }

  /** The edits that no snapshot shows. */
  async edits(): Promise<RecordedEdit[]> {
    const { intervals, gaps, last } = this.coverage;
    const edits = await this.#reader.editsOf(this.scope.session);
    if (!last || (intervals.length === 0 && gaps.size > 0)) return edits;
    const steps = this.#reader.stepsOf(this.scope.session);
    return edits.filter(({ place, path: whole }) => {
      const step = steps[place?.position ?? -1];
      if (step && gaps.has(step.position)) return true;
      const path = pathIn(step?.inherited ? (step.after ?? last).root : this.workspace, whole);
      return isOutside(path) || [step?.before, step?.after].some((side) => !isCaptured(side ?? last, path));
    });
  }

  async #tracks(): Promise<Track[]> {
    const omitted = this.coverage.intervals[0]?.before.omitted ?? [];
    const edits = await this.edits();
    await this.#reader.pace();
    return tracksOf(
      edits,
      this.scope,
      omitted.map(({ path }) => wholePath(this.workspace, path)),
    );
  }

  #intervals(by: Interval['by']): Interval[] {
    return this.coverage.intervals.filter((interval) => interval.by === by);
  }

  #chains(by: Interval['by']): Promise<Map<string, ChangeChain[]>> {
    return chainsOf(this.#intervals(by));
  }

  #isShared(): boolean {
    const intervals = this.#intervals('agent').filter(({ before, after }) => before.tree !== after.tree);
    const root = intervals.at(-1)?.after.root;
    const others = root ? hookedWorkIn(this.#reader.library, root, this.scope.session.id) : [];
    return others.some(({ from, to }) =>
      intervals.some(({ before, after }) => after.root === root && from < after.at && to > before.at),
    );
  }

  async files(): Promise<ChangedFile[]> {
    const files = new Map(
      [...(await this.#chains('agent'))].map((chains) => [chains[0], snapshottedFile(chains)]),
    );
    for (const file of await recordedFiles(this.#reader, await this.#tracks(), this.workspace)) {
      await this.#reader.pace();
      const other = files.get(file.path);
      const sums = other && { added: other.added + file.added, removed: other.removed + file.removed };
      files.set(file.path, { ...file, ...(sums && { ...other, ...sums, net: false }) });
    }
    for (const file of await lostFiles(this.#intervals('agent'))) files.set(file.path, file);
    return [...files.values()].sort(byPath);
  }

  async userFiles(): Promise<ChangedFile[]> {
    return [...(await this.#chains('user'))].map(snapshottedFile).sort(byPath);
  }

  #start(): StepPlace | null {
    const { session, isOnLine } = this.scope;
    const first = this.coverage.intervals.find(
      ({ by, before, after }) => by === 'agent' && before.tree !== after.tree,
    );
    const steps = first ? this.#reader.stepsOf(session).slice(0, first.position) : [];
    const start = steps.findLast((step) => step.after?.id === first?.before.id && isOnLine(step));
    const step = start && stepAt(this.#reader.library, session, start.position);
    return step ? placeOf(step) : null;
  }

  async list(): Promise<FileList> {
    const { complete, unseen, last } = this.coverage;
    return {
      complete,
      files: await this.files(),
      userFiles: await this.userFiles(),
      omitted: last?.omitted ?? [],
      stepsWithoutSnapshot: unseen,
      shared: this.#isShared(),
      start: this.#start(),
      sessionId: this.scope.session.id,
      workspace: this.workspace,
    };
  }

  async diff(path: string, by: Interval['by']): Promise<FileDiff> {
    const [reader, parts]: [FileReader, FileDiff] = [this.#reader, []];
    for (const { span, position } of (await this.#chains(by)).get(path) ?? []) {
      const step = stepAt(reader.library, this.scope.session, position)?.step ?? position;
      parts.push({ hunks: await hunksOf(span, path), step });
    }
    const track =
      by === 'agent' && (await this.#tracks()).find((each) => pathIn(this.workspace, each.path) === path);
    if (!track) return parts;
    const hunks = await composeTrack(reader, track);
    return [...parts, ...(hunks === undefined ? eachEdit(reader, track) : [{ hunks, step: null }])];
  }

  async patch(): Promise<{ patch: Buffer; leftOut: string[] }> {
    const { intervals, gaps } = this.coverage;
    const tracks = await this.#tracks();
    if (intervals.length === 0) return recordedPatch(this.#reader, tracks, this.workspace);
    if (gaps.size > 0) {
      throw new StepbackError(
        'unsupported',
        `No true patch can be made: ${plural(gaps.size, 'step')} among these had no snapshot. Ask for one step at a time, or for those after the last such step.`,
      );
    }
    const lost = (await lostFiles(this.#intervals('agent'))).map(({ path }) => path);
    const leftOut = [...new Set([...tracks.map(({ path }) => pathIn(this.workspace, path)), ...lost])];
    return { patch: await snapshottedPatch(await this.#chains('agent')), leftOut };
  }
}
