import { z } from 'zod';
import type { SessionRef } from '#core/library/contract/updates.ts';
import { isExactNumber, type Json } from '#shared/json.ts';
import { digestOf } from '../kit/json-folder/growth.ts';
import { plainMessages } from '../kit/json-folder/plain-messages.ts';

const U64_MAX = 2n ** 64n - 1n;
const LAST_DATE_SECOND = 8_640_000_000_000n;

function isU64(value: unknown): boolean {
  const digits = typeof value === 'number' || isExactNumber(value) ? JSON.stringify(value) : '';
  return /^\d+$/.test(digits) && BigInt(digits) <= U64_MAX;
}

/** As decimal digits, since it may exceed 2^53. */
const u64 = z
  .custom<Json>(isU64, 'expected a whole number from 0 to 2^64 - 1')
  .transform((value) => JSON.stringify(value));

const status = z.union(
  [
    z.enum(['InProgress', 'Completed']),
    z.strictObject({ Failed: z.string() }),
    z.strictObject({ Halted: z.string() }),
  ],
  'expected "InProgress", "Completed", {"Failed": reason} or {"Halted": reason}',
);

export const checkpointSchema = z.object({
  id: z.string(),
  agent_name: z.string(),
  session_id: z.string(),
  step: u64,
  messages: plainMessages,
  tool_calls: z.array(
    z.object({
      tool_name: z.string(),
      arguments: z.string(),
      result: z.string().nullable().default(null),
      success: z.boolean(),
    }),
  ),
  partial_results: z.array(z.string()),
  timestamp: u64,
  ttl_secs: u64.nullable().default(null),
  status,
});

export type AresCheckpoint = z.output<typeof checkpointSchema>;
export type Status = AresCheckpoint['status'];

/** A checkpoint without its lists, as it is once read. */
export const headerSchema = checkpointSchema
  .omit({ messages: true, tool_calls: true, partial_results: true })
  .extend({ step: z.string(), timestamp: z.string(), ttl_secs: z.string().nullable() });

export type Header = z.output<typeof headerSchema>;

export function stoppage(status: Status): { name: 'Failed' | 'Halted'; reason: string } | null {
  if (typeof status === 'string') return null;
  return 'Failed' in status
    ? { name: 'Failed', reason: status.Failed }
    : { name: 'Halted', reason: status.Halted };
}

/** Null for a second that lies beyond any date. */
export function toMilliseconds(seconds: string | bigint): number | null {
  return BigInt(seconds) > LAST_DATE_SECOND ? null : Number(seconds) * 1000;
}

/** The last second in which the checkpoint is valid. The sum saturates, as in ares. */
export function lastValidSecond({ timestamp, ttl_secs }: Header): bigint | null {
  if (ttl_secs === null) return null;
  const sum = BigInt(timestamp) + BigInt(ttl_secs);
  return sum > U64_MAX ? U64_MAX : sum;
}

/** The host picks session ids, so two folders may use the same one for different runs. */
export function refOf({ session_id, agent_name, step, timestamp, messages }: AresCheckpoint): SessionRef {
  return { nativeId: session_id, scope: digestOf([agent_name, step, timestamp, messages]) };
}

export const POINTER_SUFFIX = '_latest.json';

export function stepFileName(sessionId: string, step: string): string {
  return `${sessionId}_${step}.json`;
}
