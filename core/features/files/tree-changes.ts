// What changed between many pairs of snapshots, from one run of git.
import { LRUCache } from 'lru-cache';
import { git } from '#core/features/snapshots/git.ts';
import { namesIn } from '#core/features/snapshots/names.ts';
import { isCaptured, type Snapshot } from '#core/features/snapshots/snapshot.ts';
import { StepbackError } from '#shared/errors.ts';
import type { LineCounts } from '#shared/model/files.ts';

const PAIRS_AT_ONCE = 500;
const MOST_REMEMBERED = 200_000;

/** Two snapshots in one git directory. */
export interface SnapshotPair {
  before: Snapshot;
  after: Snapshot;
}

export interface TreeChange extends LineCounts {
  path: string;
  /** Each is a mode and a blob, or null where there is no file. */
  before: string | null;
  after: string | null;
  isBinary: boolean;
}

/** By the pair of trees, which never change. */
const remembered = new LRUCache<string, TreeChange[]>({
  maxSize: MOST_REMEMBERED,
  sizeCalculation: (changes) => changes.length + 1,
});

function pairOf({ before, after }: SnapshotPair): string {
  return `${before.tree} ${after.tree}`;
}

/** For each pair git prints a line that names it, two fields for each change, and then one more for each. */
function parse(output: Buffer): Map<string, TreeChange[]> {
  const pairs = new Map<string, TreeChange[]>();
  const fields = namesIn(output).values();
  const sideOf = (mode = '', blob = ''): string | null => (Number(mode) === 0 ? null : `${mode} ${blob}`);
  let [changes, counted]: [TreeChange[], number] = [[], 0];
  for (const field of fields) {
    const [, pair, raw] = /^(?:(\w+ \w+)\n)?:(.*)/.exec(field) ?? [];
    if (pair) pairs.set(pair, ([changes, counted] = [[], 0])[0]);
    if (raw) {
      const [oldMode, newMode, oldBlob, newBlob] = raw.split(' ');
      const sides = { before: sideOf(oldMode, oldBlob), after: sideOf(newMode, newBlob) };
      changes.push({ path: fields.next().value ?? '', ...sides, added: 0, removed: 0, isBinary: false });
      continue;
    }
    const [added, removed] = field.split('\t');
    const counts = { added: Number(added) || 0, removed: Number(removed) || 0, isBinary: added === '-' };
    Object.assign(changes[counted++] ?? {}, counts);
  }
  return pairs;
}

/** For each span, the changes to the files that neither of its snapshots left out. */
export async function treeChanges(spans: SnapshotPair[]): Promise<TreeChange[][]> {
  const differing = spans.filter(({ before, after }) => before.tree !== after.tree);
  const known = new Map(differing.map(pairOf).map((pair) => [pair, remembered.get(pair)]));
  const unknown = differing.filter((span) => !known.get(pairOf(span)));
  for (const [gitDir, its] of Map.groupBy(unknown, ({ after }) => after.gitDir)) {
    const pairs = [...new Set(its.map(pairOf))];
    while (pairs.length > 0) {
      const input = `${pairs.splice(0, PAIRS_AT_ONCE).join('\n')}\n`;
      const output = await git(['diff-tree', '--stdin', '-r', '-z', '--raw', '--numstat'], { gitDir, input });
      for (const [pair, changes] of parse(output)) {
        known.set(pair, changes);
        remembered.set(pair, changes);
      }
    }
  }
  return spans.map((span) => {
    const { before, after } = span;
    const changes = before.tree === after.tree ? [] : known.get(pairOf(span));
    if (!changes)
      throw new StepbackError('not-found', `${after.root}: A snapshot has been removed, or is damaged.`);
    return changes.filter(({ path }) => isCaptured(before, path) && isCaptured(after, path));
  });
}
