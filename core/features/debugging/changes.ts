import type { Library } from '#core/library/library.ts';
import { emptyLike } from '#core/library/read/checkpoint-detail.ts';
import type { ItemMark, MarkedSession } from '#core/library/read/item-marks.ts';
import type { SessionStep } from '#core/library/read/lookup.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import { readBody, readItems } from '#core/library/read/step-content.ts';
import { itemDigest } from '#core/library/write/step-traits.ts';
import type { Changes, ItemChange, StepName } from '#shared/model/comparison.ts';
import type { ContextItem } from '#shared/model/context.ts';
import { stateChanges } from '#shared/state-changes.ts';
import { align, type KeyOf } from './align.ts';

interface Digested {
  item: ContextItem;
  digest: string;
}

const byContent: KeyOf<Digested> = ({ digest }) => digest;
const byIdentity: KeyOf<Digested> = ({ item }) => {
  const identity = 'callId' in item ? item.callId : item.key;
  return identity === undefined ? null : `${item.kind} ${identity}`;
};
const byRole: KeyOf<Digested> = ({ item }) => {
  if (item.kind === 'message') return `${item.role} ${Boolean(item.injected)}`;
  return item.kind === 'tool-call' ? `call ${item.name}` : item.kind;
};

/** With `byPlace`, an item also replaces another of its role that stood in the same place. */
function itemChanges(before: ContextItem[], after: ContextItem[], byPlace: boolean): ItemChange[] {
  const digested = (items: ContextItem[]): Digested[] =>
    items.map((item) => ({ item, digest: itemDigest(item) }));
  const keys = byPlace ? [byContent, byIdentity, byRole] : [byContent, byIdentity];
  return align(digested(before), digested(after), keys).flatMap(([was, is]): ItemChange | [] => {
    if (!was) return { type: 'added', after: is.item };
    if (!is) return { type: 'removed', before: was.item };
    return was.digest === is.digest ? [] : { type: 'replaced', before: was.item, after: is.item };
  });
}

function nameOf(step: SessionStep | null): StepName | null {
  if (!step) return null;
  const { session, checkpoint } = step;
  return {
    id: checkpoint.id,
    sessionId: session.id,
    sessionTitle: titleOf(session),
    step: checkpoint.step ?? checkpoint.position,
  };
}

interface Compared {
  /** How many items both begin with. They are left out of the two lists. */
  shared: number;
  before: ContextItem[];
  after: ContextItem[];
}

type MarkedStep = SessionStep & { marked: MarkedSession };

/** Two steps of one run begin with the very same marks, and most often differ in little else. */
function conversationsAfter(from: MarkedStep | null, to: MarkedStep | null): Compared {
  const [was = [], is = []] = [from, to].map((step) => step?.marked.marksAfter(step.checkpoint));
  const firstOther = was.findIndex((mark, index) => mark !== is[index]);
  const shared = firstOther === -1 ? was.length : firstOther;
  const itemsOf = (step: MarkedStep | null, marks: ItemMark[]): ContextItem[] =>
    step ? marks.slice(shared).map((mark) => step.marked.itemOf(mark)) : [];
  return { shared, before: itemsOf(from, was), after: itemsOf(to, is) };
}

function addedBy(library: Library, step: SessionStep | null): ContextItem[] {
  const items = step ? readItems(library, step.checkpoint) : [];
  return items.filter((item) => item.kind !== 'event').filter((item) => !item.carried);
}

/** `scope` is what to compare: the whole conversation after each step, or only what each step added. */
export function readChanges(
  library: Library,
  from: MarkedStep | null,
  to: MarkedStep | null,
  scope: 'conversation' | 'step',
): Changes {
  const { shared, before, after } =
    scope === 'conversation'
      ? conversationsAfter(from, to)
      : { shared: 0, before: addedBy(library, from), after: addedBy(library, to) };
  // A summary does not replace the first message that it stands for, but all of them.
  const isCompacted =
    from?.session.id === to?.session.id &&
    scope === 'conversation' &&
    (after.length < before.length || to?.checkpoint.givenKind === 'compaction');
  const rows = itemChanges(before, after, !isCompacted);
  const count = (type: ItemChange['type']): number => rows.filter((row) => row.type === type).length;
  const [added, removed, replaced] = [count('added'), count('removed'), count('replaced')];

  const [was = null, is = null] = [from, to].map((step) => step && readBody(library, step.checkpoint).state);
  const hasStates = scope === 'conversation' || (from && to);
  return {
    from: nameOf(from),
    to: nameOf(to),
    counts: { added, removed, replaced, unchanged: shared + after.length - added - replaced },
    total: rows.length,
    rows,
    state: hasStates ? stateChanges(was ?? emptyLike(is), is ?? emptyLike(was)) : [],
  };
}
