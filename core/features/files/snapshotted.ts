// What the agent, or the user, changed over some intervals.
import { patchesBetween } from '#core/features/snapshots/contents.ts';
import { vanishedBetween } from '#core/features/snapshots/vanished.ts';
import { StepbackError } from '#shared/errors.ts';
import { namesText } from '#shared/files-text.ts';
import type { ChangedFile, FileChangeKind } from '#shared/model/files.ts';
import type { Interval } from './snapshot-steps.ts';
import { treeChanges, type SnapshotPair, type TreeChange } from './tree-changes.ts';

/** Changes to a file with nobody else's between them. */
export interface ChangeChain {
  span: SnapshotPair;
  change: TreeChange;
  /** Of the step that ends it. */
  position: number;
}

export function kindOf({ before, after }: Pick<TreeChange, 'before' | 'after'>): FileChangeKind {
  return before === null ? 'added' : after === null ? 'deleted' : 'modified';
}

function byPath(changes: TreeChange[] = []): Map<string, TreeChange> {
  return new Map(changes.map((change) => [change.path, change]));
}

/** A chain over several intervals has the counts of its last, until it is compared from end to end. */
async function recount(chains: ChangeChain[], whole: SnapshotPair): Promise<void> {
  // Most files were changed by one party alone, and so one comparison serves them all.
  const overall = byPath(whole.before.gitDir === whole.after.gitDir ? (await treeChanges([whole]))[0] : []);
  const others = chains.filter((chain) => {
    const change = overall.get(chain.change.path);
    if (change?.before !== chain.change.before || change.after !== chain.change.after) return true;
    Object.assign(chain, { span: whole, change });
    return false;
  });
  const compared = await treeChanges(others.map(({ span }) => span));
  for (const [index, chain] of others.entries())
    chain.change = compared[index]?.find(({ path }) => path === chain.change.path) ?? chain.change;
}

/** By path. A file that was changed and changed back has none. */
export async function chainsOf(intervals: Interval[]): Promise<Map<string, ChangeChain[]>> {
  const chains: ChangeChain[] = [];
  const [latest, joined] = [new Map<string, ChangeChain>(), new Set<ChangeChain>()];
  const changes = await treeChanges(intervals);
  for (const [index, span] of intervals.entries()) {
    for (const change of changes[index] ?? []) {
      const chain = { span, change, position: span.position };
      const last = latest.get(change.path);
      if (last?.change.after === change.before && last.span.after.gitDir === span.after.gitDir) {
        last.span = { before: last.span.before, after: span.after };
        last.change = { ...change, before: last.change.before };
        last.position = span.position;
        joined.add(last);
      } else {
        chains.push(chain);
        latest.set(change.path, chain);
      }
    }
  }
  const hasEffect = ({ change }: ChangeChain): boolean => change.before !== change.after;
  const [first, final] = [intervals[0], intervals.at(-1)];
  if (first && final && joined.size > 0)
    await recount([...joined].filter(hasEffect), { before: first.before, after: final.after });
  return Map.groupBy(chains.filter(hasEffect), ({ change }) => change.path);
}

export function snapshottedFile([path, chains]: [string, ChangeChain[]]): ChangedFile {
  const changes = chains.map(({ change }) => change);
  return {
    path,
    change: kindOf({ before: changes[0]?.before ?? null, after: changes.at(-1)?.after ?? null }),
    added: changes.reduce((sum, { added }) => sum + added, 0),
    removed: changes.reduce((sum, { removed }) => sum + removed, 0),
    net: chains.length === 1,
    ...(changes.some(({ isBinary }) => isBinary) && { binary: true }),
  };
}

/** What was deleted over these spans without a snapshot holding it. */
export async function lostFiles(spans: SnapshotPair[]): Promise<ChangedFile[]> {
  const files = new Map<string, ChangedFile>();
  for (const { before, after } of spans)
    for (const { path, ...lost } of await vanishedBetween(before, after))
      files.set(path, { path, change: 'deleted', added: 0, removed: 0, net: true, lost });
  return [...files.values()];
}

/** Git's patch of one file without its headings, but with a line for a change of mode. */
export async function hunksOf({ before, after }: SnapshotPair, path: string): Promise<string> {
  const patch =
    (await patchesBetween(before, after, { paths: [path], binary: false })).get(path)?.toString() ?? '';
  return patch
    .split(/(?<=\n)(?=diff --git )/)
    .map((section) => {
      const [, oldMode, newMode] = /^.*\nold mode 100(\d+)\nnew mode 100(\d+)/.exec(section) ?? [];
      const start = section.indexOf('\n@@ ') + 1;
      return (
        (oldMode ? `\\ Its mode went from ${oldMode} to ${newMode}\n` : '') +
        (start > 0 ? section.slice(start) : '')
      );
    })
    .join('');
}

export async function snapshottedPatch(chains: Map<string, ChangeChain[]>): Promise<Buffer> {
  const shared = [...chains].filter(([, its]) => its.length > 1).map(([path]) => path);
  if (shared.length > 0) {
    throw new StepbackError(
      'unsupported',
      `No true patch can be made: someone else changed ${namesText(shared)} between the session's own changes. Ask for one step or one turn at a time.`,
    );
  }
  const patches: Buffer[] = [];
  for (const [{ before, after }, its] of Map.groupBy([...chains.values()].flat(), ({ span }) => span)) {
    const paths = its.map(({ change }) => change.path);
    patches.push(Buffer.concat([...(await patchesBetween(before, after, { paths })).values()]));
  }
  return Buffer.concat(patches);
}
