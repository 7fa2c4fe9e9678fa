// Lays a conversation's steps out as the rows that the window and the HTML export both draw.
import type { ConversationFilter, ConversationStep } from '../model/conversation.ts';
import type { EventItem, Item, MessageItem, ReasoningItem } from '../model/item.ts';
import { toEntries, type StepEntry, type ToolUse } from './entries.ts';

type Content =
  /** `continues` if the same agent spoke last. */
  | { kind: 'message'; message: MessageItem; continues?: boolean }
  | { kind: 'reasoning'; reasoning: ReasoningItem }
  /** `inside` if another call ran it. */
  | { kind: 'tool'; use: ToolUse; inside: boolean }
  | { kind: 'reads'; rows: Row[] }
  /** What the program added or noted between the things that were said. */
  | { kind: 'background'; entries: (MessageItem | EventItem)[] }
  | { kind: 'warning'; event: EventItem }
  | { kind: 'error'; text: string }
  | { kind: 'compaction'; summaries: MessageItem[] }
  /** The history that the run began with. */
  | { kind: 'inherited'; entries: StepEntry[] }
  /** A place after the step, for what the caller knows of it. */
  | { kind: 'aside' };

export type Row = Content & {
  key: string;
  /** The first, if it stands for several. */
  step: ConversationStep;
  /** Every step that it shows something of. */
  stepIds: string[];
};

export function isPrompt(item: Item): item is MessageItem {
  return item.kind === 'message' && item.role === 'user' && !item.injected;
}

export function isSaid(item: Item): boolean {
  if (item.kind !== 'message' || item.injected || item.role === 'system') return false;
  return item.text.trim() !== '' || Boolean(item.attachments?.length);
}

export function isSummary(item: Item): boolean {
  return item.kind === 'message' && item.injectedKind === 'summary';
}

export function hasFailed({ results }: ToolUse): boolean {
  return results.at(-1)?.outcome === 'error';
}

function toolContents(use: ToolUse, inside = false): Content[] {
  return [{ kind: 'tool', use, inside }, ...use.nested.flatMap((each) => toolContents(each, true))];
}

function contentsOf(entry: StepEntry): Content[] {
  if (entry.kind === 'tool-use') return toolContents(entry);
  if (entry.kind === 'reasoning') return entry.text.trim() ? [{ kind: 'reasoning', reasoning: entry }] : [];
  if (entry.kind === 'event' && entry.level !== 'info') return [{ kind: 'warning', event: entry }];
  if (entry.kind === 'message' && isSaid(entry)) return [{ kind: 'message', message: entry }];
  return entry.kind === 'event' || entry.text.trim() ? [{ kind: 'background', entries: [entry] }] : [];
}

function stepContents({ items, counterparts, kind, error }: ConversationStep): Content[] {
  // A program that marks no summary puts it in the place of the messages as a system message.
  const summaries = items
    .filter((item) => item.kind === 'message')
    .filter(
      (item) => isSummary(item) || (kind === 'compaction' && item.role === 'system' && !item.injectedKind),
    );
  const rest = items.filter((item) => !summaries.some((summary) => summary === item));
  const [inherited, added] = [rest.filter((item) => item.carried), rest.filter((item) => !item.carried)];
  const isTold = added.some((item) => item.kind === 'event' && item.level !== 'info' && item.text === error);
  return [
    ...(inherited.length > 0 ? [{ kind: 'inherited', entries: toEntries(inherited, []) } as const] : []),
    ...(kind === 'compaction' || summaries.length > 0 ? [{ kind: 'compaction', summaries } as const] : []),
    ...toEntries(added, counterparts).flatMap(contentsOf),
    ...(error === null || isTold ? [] : [{ kind: 'error', text: error } as const]),
  ];
}

/** A call whose result is in a later step is shown where it was made, and among errors where it failed. */
const PASSES: Record<ConversationFilter, (row: Row) => boolean> = {
  all: (row) => row.kind !== 'tool' || row.use.elsewhere?.half !== 'call',
  talk: (row) => ['message', 'compaction', 'error', 'aside'].includes(row.kind),
  prompts: (row) => (row.kind === 'message' ? isPrompt(row.message) : row.kind === 'compaction'),
  errors: (row) =>
    row.kind === 'tool'
      ? hasFailed(row.use) && row.use.elsewhere?.half !== 'result'
      : row.kind === 'error' || (row.kind === 'warning' && row.event.level === 'error'),
};

function isRead(row: Row): boolean {
  if (row.kind !== 'tool' || row.inside || row.use.call?.action?.type !== 'read') return false;
  const outcome = row.use.results.at(-1)?.outcome;
  return outcome === 'ok' || outcome === 'unknown';
}

/** The one row for a row and the next, if they fold together. */
function joined(before: Row, row: Row): Row | undefined {
  const place = { key: before.key, step: before.step, stepIds: [...before.stepIds, ...row.stepIds] };
  if (before.kind === 'background' && row.kind === 'background')
    return { ...place, kind: 'background', entries: [...before.entries, ...row.entries] };
  if (!isRead(row)) return undefined;
  if (before.kind === 'reads') return { ...place, kind: 'reads', rows: [...before.rows, row] };
  return isRead(before) ? { ...place, kind: 'reads', rows: [before, row] } : undefined;
}

export function rowsOf(
  steps: ConversationStep[],
  filter: ConversationFilter = 'all',
  hasAside: (step: ConversationStep) => boolean = () => false,
): Row[] {
  const rows: Row[] = [];
  let spoke: MessageItem | undefined;
  for (const step of steps) {
    const own = stepContents(step).map((content, index): Row => {
      const other = content.kind === 'tool' && content.use.elsewhere?.checkpointId;
      return { ...content, key: `${step.id} ${index}`, step, stepIds: other ? [step.id, other] : [step.id] };
    });
    if (hasAside(step)) own.push({ kind: 'aside', key: `${step.id} aside`, step, stepIds: [step.id] });
    for (const row of own.filter(PASSES[filter])) {
      if (row.kind === 'message') {
        const { role, author } = row.message;
        row.continues = role === 'assistant' && spoke?.role === role && spoke.author === author;
        spoke = row.message;
      }
      if (row.kind === 'compaction') spoke = undefined;
      const before = rows.at(-1);
      const both = before && joined(before, row);
      if (both) rows[rows.length - 1] = both;
      else rows.push(row);
    }
  }
  return rows;
}
