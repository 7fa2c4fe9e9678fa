import { openCalls } from './messages.ts';
import type { Outline } from './outline.ts';
import type { Snapshot, Snapshots } from './snapshots.ts';

/**
 * The checkpoint whose answer this one would act on without asking again, if there is one. A gate's decision
 * lives on in the state, as the tool calls that it let through or the node that it chose.
 */
export function gateBehind(snapshot: Snapshot, snapshots: Snapshots, outline: Outline): string | null {
  const { id, parent, metadata, tasks } = snapshot;
  if (tasks.length === 0 || metadata.source === 'input') return null;
  const asksItself = outline.asked(id);
  if (metadata.source !== 'loop') {
    if (asksItself) return null;
    // A copy or an edit runs no node, so it stands where its parent does.
    const original = snapshots.get(parent);
    const inherited = original && gateBehind(original, snapshots, outline);
    if (inherited) return inherited;
  }

  const open = new Set(openCalls(snapshot.messages).map((call) => call.id));
  let gate: string | null = null;
  for (
    let earlier = snapshots.get(parent);
    earlier && open.size > 0;
    earlier = snapshots.get(earlier.parent)
  ) {
    if (earlier.metadata.source === 'input' || !openCalls(earlier.messages).some((call) => open.has(call.id)))
      break;
    if (outline.asked(earlier.id)) gate = earlier.id;
  }
  if (gate !== null || parent === null || asksItself || !outline.asked(parent)) return gate;

  // No call waits. Unless the gate ran its tool itself, the next node may be what it guarded.
  const before = new Set(snapshots.get(parent)?.messages.map(({ key }) => key));
  return snapshot.messages.some(({ key, role }) => role === 'tool' && !before.has(key)) ? null : parent;
}
