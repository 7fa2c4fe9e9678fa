import { z } from 'zod';
import type { History } from '#core/library/contract/history.ts';
import type { NativeRecord, Part } from '#core/library/contract/updates.ts';
import { parseJson, type Json, type JsonObject } from '#shared/json.ts';
import type { CheckpointRow, Rows, WriteRow } from './rows.ts';
import { decodeValue } from './values.ts';

/** A smaller record is kept again, since looking for an equal one costs more time and space. */
const SMALL_BYTES = 1024;

const extra = z.custom<JsonObject>().default({});
const columns = z.object({
  checkpoint_ns: z.string(),
  parent_checkpoint_id: z.string().nullable(),
  type: z.string().nullable(),
  extra,
  writes: z.array(
    z.object({
      task_id: z.string(),
      idx: z.number(),
      channel: z.string(),
      type: z.string().nullable(),
      extra,
    }),
  ),
});

function writeKey({ taskId, idx, channel }: Pick<WriteRow, 'taskId' | 'idx' | 'channel'>): string {
  return `write ${channel} (task ${taskId}, ${idx})`;
}

function ifAny(values: JsonObject): JsonObject | undefined {
  return Object.keys(values).length > 0 ? values : undefined;
}

/** A checkpoint's row and its writes as native records, from which `keptRows` gives them back exactly. */
export function recordParts(row: CheckpointRow): Part[] {
  const described: z.input<typeof columns> = {
    checkpoint_ns: row.namespace,
    parent_checkpoint_id: row.parent,
    type: row.type,
    extra: ifAny(row.extra),
    writes: row.writes.map(({ taskId, idx, channel, type, ...write }) => ({
      task_id: taskId,
      idx,
      channel,
      type,
      extra: ifAny(write.extra),
    })),
  };
  const parts = [
    { key: 'checkpoint', order: 0, native: { type: row.type ?? 'json', bytes: row.bytes } },
    { key: 'metadata', order: 1, native: { type: 'json', bytes: row.metadata } },
    ...row.writes.map((write) => ({
      key: writeKey(write),
      order: 2,
      native: { type: write.type ?? 'json', bytes: write.bytes },
    })),
    { key: 'columns', order: 3, native: { type: 'json', bytes: Buffer.from(JSON.stringify(described)) } },
  ];
  return parts.map((part) => ({
    ...part,
    unique: part.key !== 'checkpoint' && part.native.bytes.length < SMALL_BYTES,
  }));
}

function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

export function keptRows(history: History): Rows {
  const known = new Set(history.checkpoints().map(({ nativeId }) => nativeId));
  return {
    load(id) {
      if (!known.has(id)) return null;
      const records = new Map(history.records(id).map(({ key, bytes }) => [key, asBuffer(bytes)]));
      const bytesOf = (key: string): Buffer => records.get(key) ?? Buffer.alloc(0);
      const row = columns.parse(parseJson(bytesOf('columns').toString()));
      return {
        id,
        namespace: row.checkpoint_ns,
        parent: row.parent_checkpoint_id,
        type: row.type,
        bytes: bytesOf('checkpoint'),
        metadata: bytesOf('metadata'),
        extra: row.extra,
        writes: row.writes.map(({ task_id: taskId, ...write }, sequence) => ({
          ...write,
          taskId,
          sequence,
          bytes: bytesOf(writeKey({ ...write, taskId })),
        })),
      };
    },
  };
}

export function describeRecord({ type, bytes }: NativeRecord): Json {
  const { value = null, unreadable } = decodeValue({ type, bytes: asBuffer(bytes) });
  return unreadable === undefined ? value : `This record cannot be read: ${unreadable}.`;
}
