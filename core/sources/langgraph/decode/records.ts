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

export type WriteName = Pick<WriteRow, 'taskId' | 'idx' | 'channel'>;

function writeKey({ taskId, idx, channel }: WriteName): string {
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

/** Each record's bytes are read only when they are asked for. */
function openRow(
  history: History,
  id: string,
): { row: z.output<typeof columns>; bytesOf: (key: string) => Buffer } {
  const records = new Map(history.records(id).map((record) => [record.key, record]));
  const bytesOf = (key: string): Buffer => asBuffer(records.get(key)?.bytes ?? Buffer.alloc(0));
  return { row: columns.parse(parseJson(bytesOf('columns').toString())), bytesOf };
}

function writesOf({ row, bytesOf }: ReturnType<typeof openRow>, except: WriteName[] = []): WriteRow[] {
  const skipped = new Set(except.map(writeKey));
  return row.writes.flatMap(({ task_id: taskId, ...write }, sequence) => {
    const key = writeKey({ ...write, taskId });
    return skipped.has(key) ? [] : { ...write, taskId, sequence, bytes: bytesOf(key) };
  });
}

export function keptWriteNames(history: History, id: string): WriteName[] {
  return openRow(history, id).row.writes.map(({ task_id: taskId, idx, channel }) => ({
    taskId,
    idx,
    channel,
  }));
}

export function keptWritesExcept(history: History, id: string, except: WriteName[]): WriteRow[] {
  return writesOf(openRow(history, id), except);
}

export function keptRow(history: History, id: string): CheckpointRow {
  const opened = openRow(history, id);
  const { row, bytesOf } = opened;
  return {
    id,
    namespace: row.checkpoint_ns,
    parent: row.parent_checkpoint_id,
    type: row.type,
    bytes: bytesOf('checkpoint'),
    metadata: bytesOf('metadata'),
    extra: row.extra,
    writes: writesOf(opened),
  };
}

export function keptRows(history: History): Rows {
  const known = new Set(history.checkpoints().map(({ nativeId }) => nativeId));
  return { load: (id) => (known.has(id) ? keptRow(history, id) : null) };
}

export function describeRecord({ type, bytes }: NativeRecord): Json {
  const { value = null, unreadable } = decodeValue({ type, bytes: asBuffer(bytes) });
  return unreadable === undefined ? value : `This record cannot be read: ${unreadable}.`;
}
