import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { StepbackError } from '#shared/errors.ts';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { call } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import { rememberStep } from '../navigation/navigation.ts';
import { useSessionTab } from '../navigation/session-tab.ts';
import { isFillingIn } from '../ui/filling-in.ts';
import { showError } from '../ui/toasts.ts';

interface Place {
  id: string;
  position: number | null;
}

interface Pin extends Place {
  /** Not chosen, but left behind by scrolling. */
  held?: true;
}

export interface Selection {
  id: string | null;
  position: number | null;
  detail: UseQueryResult<CheckpointDetail>;
  /** Steps that arrived since the selection left the end. */
  newSteps: number;
  /** It moves on with the run. */
  following: boolean;
  /** Counts the times that a step was asked for, which a view then scrolls to. */
  scrollRequests: number;
  select: (place: Place) => void;
  /** Selects a step that is on screen already. */
  selectInPlace: (place: Place) => void;
  selectPosition: (position: number) => void;
  follow: () => void;
  /** A view that was scrolled away from the run's end does not follow it until it is back. */
  setAway: (away: boolean) => void;
}

function firstPin(session: SessionDetail, checkpointId: string | null): Place | null {
  const { focus } = session;
  // A checkpoint's id starts with its session's, and an address may name any.
  if (checkpointId?.startsWith(session.id) && checkpointId !== focus?.id)
    return { id: checkpointId, position: null };
  return session.pendingCount > 0 || focus?.position === session.checkpointCount - 1 ? null : focus;
}

/** The selected step: one that the user pinned, or else the run's waiting or latest step, as that moves. */
export function useSelection(session: SessionDetail, checkpointId: string | null): Selection {
  const count = session.checkpointCount;
  const [pin, setPin] = useState<Pin | null>(() => firstPin(session, checkpointId));
  const [scrollRequests, setScrollRequests] = useState(0);
  const [countWhenPinned, setCountWhenPinned] = useState(count);
  const lastInput = count > 0 ? { sessionId: session.id, offset: count - 1, limit: 1 } : null;
  const last = useApi('checkpoints.list', lastInput, { keepPrevious: true }).data?.rows[0];
  const followed = (session.pendingCount > 0 ? session.focus : last) ?? null;
  const [followedBefore, setFollowedBefore] = useState<Place | null>(followed);
  if (followed?.id !== followedBefore?.id) {
    setFollowedBefore(followed);
    // The form that is being filled in belongs to the step on screen.
    if (!pin && isFillingIn()) setPin(followedBefore);
  }
  const place = pin ?? followed;
  const detail = useApi('checkpoints.get', place && { id: place.id }, { keepPrevious: true });
  if (pin && detail.error instanceof StepbackError && detail.error.code === 'not-found') setPin(null);

  const chosenId = pin && !pin.held ? pin.id : null;
  const { tab } = useSessionTab();
  // The address holds the tab too.
  useEffect(() => rememberStep(chosenId), [chosenId, tab]);

  const selectInPlace = (next: Place): void => {
    if (pin === null || next.position === count - 1) setCountWhenPinned(count);
    setPin(next.id === followed?.id ? null : { id: next.id, position: next.position });
  };
  const select = (next: Place): void => {
    selectInPlace(next);
    setScrollRequests((before) => before + 1);
  };
  return {
    id: place?.id ?? null,
    position: detail.data && detail.data.id === place?.id ? detail.data.position : (place?.position ?? null),
    detail,
    newSteps: pin ? count - countWhenPinned : 0,
    following: pin === null,
    scrollRequests,
    select,
    selectInPlace,
    selectPosition: (offset) => {
      call('checkpoints.list', { sessionId: session.id, offset, limit: 1 }).then(
        ({ rows: [step] }) => step && select(step),
        showError,
      );
    },
    follow: () => {
      setPin(null);
      setScrollRequests((before) => before + 1);
    },
    setAway: (away) => {
      if (!away) return setPin((now) => (now?.held ? null : now));
      if (pin || !followed) return;
      setCountWhenPinned(count);
      setPin((now) => now ?? { id: followed.id, position: followed.position, held: true });
    },
  };
}
