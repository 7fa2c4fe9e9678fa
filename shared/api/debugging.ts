import { z } from 'zod';
import type { Checkpoint } from '../model/checkpoint.ts';
import type { AlignedSteps, Changes, Comparison, Relative } from '../model/comparison.ts';
import { CONTEXT_KINDS, type ContextEntry, type ContextSummary } from '../model/context.ts';
import { TROUBLE_KINDS, type TroubleCounts } from '../model/trouble.ts';
import { id, paging, returns, type Page } from './method.ts';

/** Each is a checkpoint, for the steps that led to it, or a session, for those that led to its head. */
const twoRuns = { left: id, right: id };
const troubleFilter = {
  sessionId: id,
  kinds: z
    .array(z.enum(TROUBLE_KINDS))
    .min(1)
    .default([...TROUBLE_KINDS]),
};

export const DEBUGGING_METHODS = {
  /** Here and in `changes.get`, a session's id stands for its head. */
  'context.summary': returns<ContextSummary>()({ id }),
  'context.items': returns<Page<ContextEntry>>()({
    id,
    ...paging,
    part: z.enum(['all', 'dropped', 'added']).default('all'),
    kind: z.enum(CONTEXT_KINDS).optional(),
    order: z.enum(['largest', 'conversation']).default('largest'),
  }),
  /** `from` is by default the parent of `to`. The scope `step` compares only what the two steps added. */
  'changes.get': returns<Changes>()({
    from: id.nullish(),
    to: id.nullable(),
    scope: z.enum(['conversation', 'step']).default('conversation'),
    ...paging,
  }),
  'compare.summary': returns<Comparison>()(twoRuns),
  'compare.steps': returns<Page<AlignedSteps>>()({
    ...twoRuns,
    ...paging,
    onlyDifferences: z.boolean().default(false),
  }),
  /** The index of the next row that differs, going round at the end. */
  'compare.nextDifference': returns<number | null>()({ ...twoRuns, index: z.int(), backwards: z.boolean() }),
  'compare.family': returns<Page<Relative>>()({ id, ...paging }),
  'trouble.counts': returns<TroubleCounts>()({ sessionId: id }),
  /** The steps that have any of these marks, oldest first. */
  'trouble.list': returns<Page<Checkpoint>>()({ ...troubleFilter, ...paging }),
  /** Where a position lies among those steps. */
  'trouble.place': returns<{ before: number; marked: boolean; total: number }>()({
    ...troubleFilter,
    position: z.int().min(0),
  }),
};
