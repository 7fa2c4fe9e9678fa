import type Database from 'better-sqlite3';
import { parseJsonBytes } from '#core/io/json-file.ts';
import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import { asArray, asObject, parseJsonOrText, sameJson, type Json } from '#shared/json.ts';
import type { Decision } from '#shared/model/approval.ts';
import type { Confirmation } from '../../source.ts';
import { parseHeader } from '../checkpoint.ts';
import { callIdOf, isResult, textOf } from '../conversation.ts';
import { beganAfter, checkpointBytes } from '../database/rows.ts';
import { DENIED, INTERRUPTED } from '../items.ts';
import { awaitedCalls, requestAddress } from '../requests.ts';

/** What an abort leaves as each call's result, in 0.9 and later. */
const ABORTED = [`${DENIED}approval aborted`, `${INTERRUPTED}: approval aborted`];

/** mobius cuts a long result short, so only this much of a reason is compared. */
const COMPARED_LENGTH = 1000;

export function rejectionOf({ reason }: { reason?: string }): string {
  return reason?.trim() || 'rejected by the user';
}

/** Where the session's row stands on exactly this question. */
export function requestStatusOf(
  db: Database.Database,
  request: ApprovalRequest,
): 'asked' | 'decided' | 'over' | 'deleted' {
  const bytes = checkpointBytes(db, requestAddress.parse(request.address).sessionId);
  if (!bytes) return 'deleted';
  const { checkpoint } = parseHeader(parseJsonBytes(bytes));
  if (checkpoint.pending_approval?.request_id !== request.key) return 'over';
  if (checkpoint.pending_approval.decision_received) return 'decided';
  const asked = awaitedCalls(checkpoint).map((call) => [call.call_id, call.name, call.arguments]);
  const shown = request.calls.map((call) => [call.callId ?? null, call.name, call.arguments]);
  return sameJson(asked, shown) ? 'asked' : 'over';
}

function resultOf(db: Database.Database, request: ApprovalRequest): Json | undefined {
  const { sessionId, callId } = requestAddress.parse(request.address);
  return db
    .prepare<[string, number, string], string>(
      `SELECT items_json FROM transcript_delta
       WHERE session_id = ? AND sequence > ? AND instr(items_json, ?) ORDER BY sequence`,
    )
    .pluck()
    .all(sessionId, Number(request.checkpoint), JSON.stringify(callId))
    .flatMap((text) => asArray(parseJsonOrText(text)))
    .find((item) => isResult(item) && callIdOf(item) === callId);
}

function appliedIf(agrees: boolean, otherwise: string): Confirmation {
  return agrees ? { state: 'applied' } : { state: 'resolved-elsewhere', detail: otherwise };
}

/** mobius records no decision, so it is told from what became of the first awaited call. */
export function outcomeOf(db: Database.Database, request: ApprovalRequest, decision: Decision): Confirmation {
  const now = requestStatusOf(db, request);
  if (now === 'asked') return { state: 'absent' };
  if (now === 'deleted') return { state: 'abandoned', detail: 'The chat was deleted in mobius.' };

  const { sessionId, callId } = requestAddress.parse(request.address);
  const approved = appliedIf(decision.type.startsWith('approve'), 'Another client approved it.');
  if (beganAfter(db, sessionId, request.key, callId)) return approved;

  const result = asObject(resultOf(db, request));
  const error = result._mobius_is_error === true ? textOf(result.output).slice(0, COMPARED_LENGTH) : '';
  if (decision.type === 'reject' && error === (DENIED + rejectionOf(decision)).slice(0, COMPARED_LENGTH)) {
    return { state: 'applied' };
  }
  if (ABORTED.includes(error))
    return appliedIf(decision.type === 'abort', 'Another client aborted the turn.');
  if (error.startsWith(DENIED)) {
    return {
      state: 'resolved-elsewhere',
      detail: `Another client rejected it: ${error.slice(DENIED.length)}`,
    };
  }
  // An approved call whose tool has gone meanwhile fails without beginning.
  if (result.type !== undefined && !error.startsWith(INTERRUPTED)) return approved;
  if (now === 'decided') return { state: 'delivered' };
  return { state: 'abandoned', detail: 'mobius stopped waiting before the call ran.' };
}
