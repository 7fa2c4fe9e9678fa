import type { CheckpointRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import type { ItemMark, MarkedSession } from '#core/library/read/item-marks.ts';
import { findParent, lineFrom, type SessionStep } from '#core/library/read/lookup.ts';
import { contextTokensAt } from '#core/library/read/usage.ts';
import { itemDigest } from '#core/library/write/step-traits.ts';
import { asSent } from '#shared/item-text.ts';
import {
  CONTEXT_KINDS,
  type ContextEntry,
  type ContextItem,
  type ContextShare,
  type ContextSummary,
} from '#shared/model/context.ts';
import { INJECTED_KINDS } from '#shared/model/item.ts';
import { align } from './align.ts';

/** How many steps back the latest response is looked for. */
const REACH = 50;

/** Some items of one conversation. */
interface ContextPart {
  marks: ItemMark[];
  entryOf(mark: ItemMark): ContextEntry;
}

export interface StepContext {
  summary: ContextSummary;
  /** `dropped` and `added` are empty except at a compaction. */
  parts: Record<'all' | 'dropped' | 'added', ContextPart>;
}

function conversationAfter(session: MarkedSession, checkpoint: CheckpointRow | undefined): ContextPart {
  const marks = checkpoint ? session.marksAfter(checkpoint) : [];
  let places: Map<ItemMark, number> | undefined;

  /** Some formats name the tool only in its call. */
  function toolOf(result: ItemMark, callId: string): string | undefined {
    places ??= new Map(marks.map((mark, place) => [mark, place]));
    for (let place = (places.get(result) ?? 0) - 1; place >= 0; place--) {
      const mark = marks[place];
      const item = mark?.kind === 'assistant' ? session.itemOf(mark) : undefined;
      if (item?.kind === 'tool-call' && item.callId === callId) return item.name;
    }
    return undefined;
  }

  function shownItem(mark: ItemMark): ContextItem {
    const item = session.itemOf(mark);
    return item.kind === 'tool-result'
      ? asSent({ ...item, name: item.name ?? toolOf(mark, item.callId) })
      : item;
  }

  return {
    marks,
    entryOf(mark) {
      const { id: checkpointId, step, position } = session.checkpointOf(mark);
      const { kind, estimatedTokens } = mark;
      return { item: shownItem(mark), kind, estimatedTokens, checkpointId, step: step ?? position };
    },
  };
}

function shareOf(marks: ItemMark[]): ContextShare {
  return { items: marks.length, estimatedTokens: marks.reduce((sum, mark) => sum + mark.estimatedTokens, 0) };
}

function recordedAt(library: Library, step: SessionStep, marks: ItemMark[]): ContextSummary['recorded'] {
  for (const checkpoint of lineFrom(library, step).take(REACH)) {
    // What was read before a compaction, or to write its summary, says nothing of the context after it.
    if (checkpoint.givenKind === 'compaction' || checkpoint.namespace !== step.checkpoint.namespace) break;
    const tokens = contextTokensAt(library, checkpoint);
    if (!tokens) continue;
    const answer = marks.findIndex(
      ({ position, carried, kind }) =>
        position > checkpoint.position ||
        (position === checkpoint.position && !carried && kind === 'assistant'),
    );
    const read = shareOf(answer === -1 ? marks : marks.slice(0, answer)).estimatedTokens;
    return { tokens, step: checkpoint.step ?? checkpoint.position, unexplained: Math.max(0, tokens - read) };
  }
  return null;
}

function digestsOf({ marks, entryOf }: ContextPart): { mark: ItemMark; digest: string }[] {
  return marks.map((mark) => ({ mark, digest: itemDigest(entryOf(mark).item) }));
}

export function readContext(library: Library, step: SessionStep, session: MarkedSession): StepContext {
  const all = conversationAfter(session, step.checkpoint);
  const isCompaction = step.checkpoint.givenKind === 'compaction';
  const before = conversationAfter(session, isCompaction ? findParent(library, step) : undefined);
  const pairs = isCompaction ? align(digestsOf(before), digestsOf(all), [({ digest }) => digest]) : [];
  const dropped = pairs.flatMap(([was, is]) => (is ? [] : was.mark));
  const added = pairs.flatMap(([was, is]) => (was ? [] : is.mark));
  const injected = all.marks.filter(({ injectedKind }) => injectedKind);
  return {
    parts: { all, dropped: { ...before, marks: dropped }, added: { ...all, marks: added } },
    summary: {
      ...shareOf(all.marks),
      kinds: CONTEXT_KINDS.map((kind) => ({
        kind,
        ...shareOf(all.marks.filter((mark) => mark.kind === kind)),
      })),
      injected: INJECTED_KINDS.map((kind) => ({
        kind,
        ...shareOf(injected.filter(({ injectedKind }) => injectedKind === kind)),
      })).filter(({ items }) => items > 0),
      attachments: all.marks.reduce((sum, mark) => sum + mark.attachments, 0),
      recorded: recordedAt(library, step, all.marks),
      compaction: isCompaction ? { dropped: shareOf(dropped), added: shareOf(added) } : null,
    },
  };
}
