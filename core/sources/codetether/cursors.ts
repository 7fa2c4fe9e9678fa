import { z } from 'zod';
import { sessionRef } from '../kit/cursors.ts';

/** What has been yielded of a session, on every branch, so that only changes are yielded again. */
const yielded = z.object({
  /** Each checkpoint's order and digest, by native id. */
  checkpoints: z.record(z.string(), z.tuple([z.number(), z.string()])),
  /** The step that each RunCheckpoint follows. It stays on the timeline after codetether removes it. */
  anchors: z.record(z.string(), z.string()),
});

/** What the reader remembers of the session that a unit held last. Every version of it can read this much. */
const known = z.object({
  ref: sessionRef,
  yielded,
  /** It had a session file or row, and not only a thread log. */
  saved: z.boolean(),
  /** The approval requests that it names. */
  named: z.array(z.string()),
});

export const sessionIdentity = z.object({ known: known.nullable() });

export const sessionCursor = sessionIdentity.extend({
  /** Of its files, its row and its open requests. */
  stamp: z.string(),
  threadStamp: z.string(),
  threadVersion: z.string(),
});

export const logCursor = z.object({ faults: z.string(), stray: z.string().nullable() });

export type Yielded = z.output<typeof yielded>;
export type KnownSession = z.output<typeof known>;
export type SessionCursor = z.output<typeof sessionCursor>;
