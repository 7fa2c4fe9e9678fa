// A batch on its way to the thread that writes it. Exact numbers cannot be cloned, and thousands of small objects
// are slow to, so all but the bytes travels as JSON.
import type { Content } from '#core/library/content/content-store.ts';
import type { Packer } from '#core/library/content/packer.ts';
import { MOST_RECORDS, type ReadyPack } from '#core/library/content/sealed-packs.ts';
import type { Batch, SessionUpdate } from '#core/library/contract/updates.ts';
import {
  encodeCheckpoint,
  encodePart,
  type EncodedCheckpoint,
  type EncodedPart,
  type EncodedSession,
} from '#core/library/write/encode.ts';
import { parseJson } from '#shared/json.ts';

/** A byte of rows takes about this much longer to write than one of content. */
const ROW_WEIGHT = 4;
const LEAST_BYTES = 1000;

interface SessionParcel {
  facts: string;
  /** Its `Rows`. */
  rows: string;
  contents: (Uint8Array | ReadyPack)[];
}

export interface EncodedBatch extends Omit<Batch, 'cursor' | 'sessions'> {
  cursor?: string;
  sessions: SessionParcel[];
  /** Roughly its size before compression, which is also a measure of the work of writing it. */
  bytes: number;
  /** Those of them that are not packed yet, which another thread would need a copy of. */
  looseBytes: number;
}

interface Rows<Held> {
  parts: EncodedPart<Held>[];
  checkpoints: EncodedCheckpoint<Held>[];
}

/** In place, since there is one for every line of a transcript. */
function swapContent<From, To>(rows: Rows<From>, swap: (content: From) => To): Rows<To> {
  const { parts, checkpoints } = rows as Rows<From | To>;
  for (const step of checkpoints) if (step.body) step.body.content = swap(step.body.content as From);
  for (const list of [parts, ...checkpoints.map((step) => step.parts)]) {
    for (const part of list) {
      if (part.native !== undefined) part.native = swap(part.native as From);
      if (part.items !== undefined && part.items !== null) part.items = swap(part.items as From);
    }
  }
  return { parts, checkpoints } as Rows<To>;
}

function toParcel({ parts = [], checkpoints = [], ...facts }: SessionUpdate, packer: Packer): SessionParcel {
  const encoded = {
    parts: parts.map((part) => encodePart(part, packer)),
    checkpoints: checkpoints.map((checkpoint) => encodeCheckpoint(checkpoint, packer)),
  };
  // No pack holds two sessions, so one that is deleted or kept out leaves nothing behind.
  packer.endPack();
  const indexes = new Map<Uint8Array | ReadyPack, number>();
  const rows = swapContent(encoded, (content) => {
    const piece = 'ordinal' in content ? content.pack : content;
    if (!indexes.has(piece)) indexes.set(piece, indexes.size);
    return (indexes.get(piece) ?? 0) * MOST_RECORDS + ('ordinal' in content ? content.ordinal : 0);
  });
  return { facts: JSON.stringify(facts), rows: JSON.stringify(rows), contents: [...indexes.keys()] };
}

export function openParcel({ facts, rows, contents }: SessionParcel): EncodedSession {
  const contentAt = (address: number): Content => {
    const piece = contents[Math.floor(address / MOST_RECORDS)] as Uint8Array | ReadyPack;
    return 'data' in piece ? { pack: piece, ordinal: address % MOST_RECORDS } : piece;
  };
  return { ...parseJson<SessionUpdate>(facts), ...swapContent(JSON.parse(rows) as Rows<number>, contentAt) };
}

/** The batch must not be written until the packer has compressed it. */
export function encodeBatch({ cursor, sessions = [], ...rest }: Batch, packer: Packer): EncodedBatch {
  const packedBefore = packer.packedBytes;
  const parcels = sessions.map((session) => toParcel(session, packer));
  const rowBytes = parcels.reduce((sum, { facts, rows }) => sum + facts.length + rows.length, 0);
  const looseBytes = parcels
    .flatMap(({ contents }) => contents)
    .reduce((sum, piece) => sum + ('data' in piece ? 0 : piece.length), 0);
  const bytes = LEAST_BYTES + ROW_WEIGHT * rowBytes + packer.packedBytes - packedBefore + looseBytes;
  return { ...rest, cursor: JSON.stringify(cursor), sessions: parcels, bytes, looseBytes };
}
