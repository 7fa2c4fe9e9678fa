import { z } from 'zod';
import { MAX_PAGE_SIZE } from '../limits.ts';
import type { Checkpoint, CheckpointDetail, NodeVisit, RawRecord, StripBar } from '../model/checkpoint.ts';
import type { Guidance } from '../model/field.ts';
import type { Item } from '../model/item.ts';
import {
  SESSION_SORT_KEYS,
  SESSION_STATUSES,
  type Session,
  type SessionDetail,
  type SessionFacets,
  type SessionLabel,
} from '../model/session.ts';
import { id, paging, returns, type Page } from './method.ts';

export const BROWSING_METHODS = {
  'sessions.list': returns<Page<Session>>()({
    ...paging,
    text: z.string().max(1000).optional(),
    source: z.string().optional(),
    status: z.enum(SESSION_STATUSES).optional(),
    project: z.string().optional(),
    worktree: z.string().optional(),
    branch: z.string().optional(),
    storeId: z.string().optional(),
    subagents: z.boolean().default(false),
    sort: z.enum(SESSION_SORT_KEYS).default('lastActivityAt'),
    descending: z.boolean().default(true),
  }),
  'sessions.facets': returns<SessionFacets>()({}),
  'sessions.get': returns<SessionDetail>()({ id }),
  'sessions.strip': returns<StripBar[]>()({ id, maxBars: z.int().min(1).max(MAX_PAGE_SIZE) }),
  /** The root graph's nodes on the way to the head, oldest first. */
  'sessions.nodePath': returns<Page<NodeVisit>>()({ id, ...paging }),
  /** An empty title brings back the source's own. */
  'sessions.rename': returns<SessionLabel>()({ id, title: z.string().max(10_000) }),
  'sessions.pin': returns<SessionLabel>()({ id, pinned: z.boolean() }),
  /** Writes a kept session back into its store. */
  'sessions.restore': returns<{ paths: string[]; resume: string; guidance: Guidance }>()({ id }),

  /** Oldest first; `offset` is a position. */
  'checkpoints.list': returns<Page<Checkpoint>>()({ sessionId: id, ...paging }),
  'checkpoints.get': returns<CheckpointDetail>()({ id }),
  /** The conversation as it stood after the step. */
  'checkpoints.context': returns<Page<Item>>()({ id, ...paging }),
  'checkpoints.raw': returns<Page<RawRecord>>()({ id, ...paging }),
};
