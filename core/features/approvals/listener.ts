import { SYNC_ACTOR } from '#core/library/approvals/records.ts';
import type { RequestListener } from '#core/sync/request-listener.ts';
import type { ApprovalContext } from './channel.ts';
import { confirmStore, type CheckedApprovals } from './confirm.ts';
import { deliver } from './decide.ts';
import { linkToSteps } from './direct/link.ts';
import { expireRequests, recordRequests } from './requests.ts';

export function requestListener(context: ApprovalContext): RequestListener {
  const { library } = context;
  const checked: CheckedApprovals = new Map();
  return {
    sessionWritten(sighting, { missing, requests }) {
      linkToSteps(library, sighting.sessionId);
      if (missing) expireRequests(library, sighting, 'The run is no longer in its store.');
      return !missing && requests ? recordRequests(library, sighting, requests) : [];
    },
    async committed(answered) {
      // A refusal is recorded on the approval, and is no fault of the store's.
      for (const row of answered) await deliver({ ...context, actor: SYNC_ACTOR }, row).catch(() => {});
    },
    passEnded: (storeId) => confirmStore(context, storeId, checked),
  };
}
