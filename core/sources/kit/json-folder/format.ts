import type { z } from 'zod';
import type { SessionFacts, SessionRef, SessionUpdate } from '#core/library/contract/updates.ts';
import type { Json } from '#shared/json.ts';

/** What is remembered of a document, so that its session can be described after its file has gone. */
export type Mark<Summary extends Json> = {
  /** Documents with the same value are one session. */
  run: string;
  /** The session's identity, if this is its earliest document when it is first seen. It never changes after. */
  ref: Pick<SessionRef, 'nativeId' | 'scope'>;
  nativeId: string;
  order: number;
  /** Keep it small: it is stored in the file's cursor. */
  summary: Summary;
};

export type Seen<Summary extends Json> = Mark<Summary> & {
  /** The name of its file. */
  file: string;
  hash: string;
  /** Its file still holds it. */
  present: boolean;
};

/** A file that names the document which a session continues from. */
export type Pointer = { run: string; target: string };

export interface Origin<Summary extends Json> {
  /** The whole document, with the keys that the schema leaves out and its exact numbers. */
  value: Json;
  path: string;
  modifiedAt: number;
  hash: string;
  /** What this file has held before, oldest first. */
  earlier: readonly Seen<Summary>[];
}

export interface DocumentStep<Document, Summary extends Json> {
  document: Document;
  bytes: Uint8Array;
  seen: Seen<Summary>;
  previous: Seen<Summary> | undefined;
}

export interface Run<Summary extends Json> {
  folder: string;
  /** The store is one file. */
  alone: boolean;
  /** In timeline order, those that have gone included. */
  steps: readonly Seen<Summary>[];
  first: Seen<Summary>;
  last: Seen<Summary>;
  pointer: Pointer | undefined;
  missing: boolean;
}

/** A format whose store is a flat folder of JSON documents, or one such file. */
export interface FolderFormat<Schema extends z.ZodObject, Summary extends Json> {
  /** As in "an ares checkpoint". */
  what: string;
  schema: Schema;
  summary: z.ZodType<Summary>;
  /** The keys in a summary that hold an agent's text, which must go when its session is deleted. */
  textKeys: string[];
  /** A file may also hold an array of documents, or JSON Lines. */
  collections?: boolean;
  /** Null for a file that is not a pointer. Throws for a bad one. */
  readPointer?(name: string, bytes: Uint8Array): Pointer | null;
  /** Picks among files that hold the same checkpoint. */
  prefers?(seen: Seen<Summary>): boolean;
  mark(document: z.output<Schema>, origin: Origin<Summary>): Mark<Summary>;
  /** Called again whenever the document or the one before it changes. */
  step(
    step: DocumentStep<z.output<Schema>, Summary>,
  ): Pick<SessionUpdate, 'checkpoints' | 'usage' | 'requests'>;
  session(run: Run<Summary>): SessionFacts & Pick<SessionUpdate, 'requests'>;
}
