import { hasGone } from '#core/ipc/beacon.ts';
import { linkedCallIds, unsettledApprovals } from '#core/library/approvals/queries.ts';
import {
  changeApproval,
  decisionsOf,
  placeApproval,
  requestOf,
  SYNC_ACTOR,
  type ApprovalChange,
} from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { Library } from '#core/library/library.ts';
import { findSession } from '#core/library/read/lookup.ts';
import { recentToolUses, type ToolUse } from '#core/library/read/recent-steps.ts';
import { sameJson } from '#shared/json.ts';
import type { RequestedCall } from '#shared/model/approval.ts';

/** A delivered answer whose call has not turned up by then is no longer looked for. */
const LOOK_FOR_MS = 86_400_000;

function isSameCall(asked: RequestedCall, { call }: ToolUse): boolean {
  // An agent may fill in a form, such as a plan from its file, after it has recorded the call.
  if (asked.form) return asked.name === call.name;
  // A hook may name a tool differently from the transcript, but what it does is the same.
  if (asked.action?.type === 'shell' && call.action?.type === 'shell')
    return asked.action.command === call.action.command;
  if (asked.action && sameJson(asked.action, call.action)) return true;
  return asked.name === call.name && sameJson(asked.arguments, call.arguments);
}

function findUse(library: Library, row: ApprovalRow, uses: ToolUse[]): ToolUse | undefined {
  const [asked] = requestOf(row).calls;
  if (row.callId !== null || !asked) return uses.findLast(({ call }) => call.callId === row.callId);
  const taken = linkedCallIds(library, row.sessionId);
  const candidates = uses.filter(
    (use) =>
      !taken.includes(use.call.callId) &&
      isSameCall(asked, use) &&
      // The same command may have run before, and its result says nothing about this request.
      (!use.result || (use.result.at ?? 0) >= row.requestedAt),
  );
  return candidates.find((use) => use.checkpointId === candidates.at(-1)?.checkpointId);
}

function changeFor(row: ApprovalRow, { result }: ToolUse): ApprovalChange | null {
  const request = requestOf(row);
  if (!result) return null;
  const elsewhere = { state: 'resolved-elsewhere', asker: null } as const;
  if (row.state !== 'delivered')
    return request.direct?.terminal ? { ...elsewhere, detail: 'It was answered in the terminal.' } : null;
  const [decision] = decisionsOf(row, request);
  const wasRefused = decision?.type === 'reject' || decision?.type === 'abort';
  return request.direct?.terminal && result.outcome === (wasRefused ? 'ok' : 'denied')
    ? { ...elsewhere, detail: 'An answer in the terminal came first, and this one was ignored.' }
    : { state: 'applied' };
}

/** Ties a session's direct requests to the steps that made their calls, and follows them to their results. */
export function linkToSteps(library: Library, sessionId: string): void {
  const rows = unsettledApprovals(library, sessionId, Date.now() - LOOK_FOR_MS);
  const session = rows.length > 0 ? findSession(library, sessionId) : undefined;
  if (!session) return;
  const uses = recentToolUses(library, session);
  for (const row of rows) {
    const use = findUse(library, row, uses);
    if (!use) continue;
    placeApproval(library, row, { checkpointId: use.checkpointId, callId: use.call.callId });
    const change = changeFor(row, use);
    if (!change) continue;
    changeApproval(library, row, SYNC_ACTOR, change);
    // Connecting wakes the asker, which then sees the change.
    if (row.asker !== null) void hasGone(row.asker);
  }
}
