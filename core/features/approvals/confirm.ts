import { isAlive } from '#core/ipc/processes.ts';
import { approvalsOfStore } from '#core/library/approvals/queries.ts';
import { changeApproval, SYNC_ACTOR, type ApprovalChange } from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import { findSession } from '#core/library/read/lookup.ts';
import { findStore } from '#core/library/stores.ts';
import type { Confirmation } from '#core/sources/source.ts';
import type { ApprovalState } from '#shared/model/approval.ts';
import { isUrl } from '#shared/url.ts';
import { routeOf, type ApprovalContext } from './channel.ts';

/** Longer than any channel takes. It ends the wait for a deliverer whose process id has been reused. */
const DELIVERY_TIMEOUT_MS = 120_000;
/** A run that was out of reach may come back with the answer still in it. */
const LOST: ApprovalState[] = ['abandoned', 'expired'];

export function isBeingDelivered({ state, deliverer, updatedAt }: ApprovalRow): boolean {
  return (
    state === 'decided' &&
    deliverer !== null &&
    isAlive(deliverer) &&
    Date.now() - updatedAt < DELIVERY_TIMEOUT_MS
  );
}

function changeFor(row: ApprovalRow, seen: Confirmation): ApprovalChange | null {
  if (LOST.includes(row.state) && seen.state !== 'delivered' && seen.state !== 'applied') return null;
  // An answer that the channel refused cannot be what moved the run on.
  const neverSent = row.state === 'failed' && !row.handedOver;
  switch (seen.state) {
    case 'absent':
      if (row.state === 'failed') return null;
      return {
        state: 'failed',
        detail:
          row.state === 'decided'
            ? 'Stepback stopped before it could deliver the answer.'
            : 'The agent has not used the answer, and no longer holds it.',
      };
    case 'delivered':
      return neverSent || row.state === 'delivered'
        ? null
        : { state: 'delivered', handedOver: 1, detail: null };
    case 'applied':
      return neverSent
        ? { state: 'resolved-elsewhere', detail: 'The agent went on without this answer.' }
        : { state: 'applied', detail: null };
    default:
      return row.state === seen.state && row.detail === seen.detail
        ? null
        : { state: seen.state, detail: seen.detail };
  }
}

/** Records how far the answer has got. Null if the store cannot be read: its sync reports the fault. */
export async function lookAtChannel(context: ApprovalContext, row: ApprovalRow): Promise<ApprovalRow | null> {
  let seen: Confirmation;
  try {
    const { channel, delivery } = routeOf(context, row);
    seen = await channel.confirm(delivery);
  } catch {
    return null;
  }
  const change = changeFor(row, seen);
  return change ? changeApproval(context.library, row, SYNC_ACTOR, change) : row;
}

/** A store that cannot be read says nothing about the answer. */
export async function confirmApproval(context: ApprovalContext, row: ApprovalRow): Promise<ApprovalRow> {
  return (await lookAtChannel(context, row)) ?? row;
}

/** By store, the approvals that a server was asked about, each with its version and the store's revision then. */
export type CheckedApprovals = Map<string, Set<string>>;

/**
 * Confirms every answer on its way through one store. A server is asked again only once the approval or the store
 * has changed. Returns the ids of the sessions where one moved.
 */
export async function confirmStore(
  context: ApprovalContext,
  storeId: string,
  checked: CheckedApprovals,
): Promise<string[]> {
  const { library } = context;
  const underWay = [
    ...approvalsOfStore(library, { storeId }, ['decided', 'delivered', 'failed']),
    ...approvalsOfStore(library, { storeId }, LOST).filter(
      (row) => row.handedOver && !findSession(library, row.sessionId)?.missing,
    ),
  ];
  const store = findStore(library, storeId);
  const markOf = ({ id, version }: ApprovalRow): string => `${id} ${version} ${store?.revision}`;
  const [before, now] = [checked.get(storeId), new Set<string>()];
  if (store && isUrl(store.path)) checked.set(storeId, now);
  const moved: string[] = [];
  for (const row of underWay.filter((each) => !isBeingDelivered(each))) {
    const confirmed = before?.has(markOf(row)) ? row : await lookAtChannel(context, row);
    if (confirmed) now.add(markOf(confirmed));
    if (confirmed && confirmed.version !== row.version) moved.push(row.sessionId);
  }
  return moved;
}
