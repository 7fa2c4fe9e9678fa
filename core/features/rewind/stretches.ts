// Divides the time since a step at the session's snapshots, and says who was at work in each part.
import { relative, resolve, sep } from 'node:path';
import type { Snapshot } from '#core/features/snapshots/snapshot.ts';
import type { StepSnapshots } from '#core/features/snapshots/steps.ts';
import { isNetworkPath } from '#core/io/paths.ts';
import { realPath } from '#core/io/real-path.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { requireStep } from '#core/library/read/lookup.ts';
import { readItems } from '#core/library/read/step-content.ts';

export interface Stretch {
  from: Snapshot;
  /** Both, where a snapshot between a turn and the user's time is missing. */
  by: Set<StepSnapshots['by']>;
  /** The agent's steps in it. */
  steps: StepSnapshots[];
}

/** The last one is open: it lasts until now. */
export function stretchesOf(
  target: Snapshot,
  later: StepSnapshots[],
  root: string,
): { closed: (Stretch & { to: Snapshot })[]; open: Stretch } {
  const closed: (Stretch & { to: Snapshot })[] = [];
  let open: Stretch = { from: target, by: new Set(), steps: [] };
  for (const step of later) {
    const { before, after } = step;
    // It has an earlier step's snapshot, so nothing happened in it.
    if (after && after.id <= open.from.id) continue;
    if (after && after.root !== root && !step.inherited) {
      open.by.add('user');
      continue;
    }
    open.by.add(step.by);
    if (step.by === 'agent') open.steps.push(step);
    // It starts a branch, or a fork in a folder of its own.
    if ((before && before.id !== open.from.id) || (after && after.root !== open.from.root))
      open.by.add('user');
    if (!after) continue;
    closed.push({ ...open, to: after });
    open = { from: after, by: new Set(), steps: [] };
  }
  open.by.add('user');
  return { closed, open };
}

/** The files that some steps edited, if editing and reading is all that they did. Otherwise they may have changed any. */
export function editedBy(
  library: Library,
  { cwd }: SessionRow,
  steps: StepSnapshots[],
  root: string,
): Set<string> | null {
  const edited = new Set<string>();
  for (const { checkpointId, inherited } of steps) {
    const items = readItems(library, requireStep(library, checkpointId).checkpoint);
    const actions = items.flatMap((item) => (item.kind === 'tool-call' ? [item.action] : []));
    if (actions.length === 0 || inherited) return null;
    for (const action of actions) {
      if (action?.type === 'read') continue;
      if (action?.type !== 'edit') return null;
      for (const path of action.files.flatMap((file) => file.path.split(' → '))) {
        const whole = resolve(cwd ?? root, path);
        for (const spelling of isNetworkPath(whole) ? [whole] : [whole, realPath(whole)])
          edited.add(relative(root, spelling).replaceAll(sep, '/'));
      }
    }
  }
  return edited;
}
