import { useState } from 'react';
import type { Session } from '#shared/model/session.ts';
import { holdOrder } from '../ui/hold-order.ts';

interface SteadyRows {
  rows: Session[];
  hold: () => void;
  release: () => void;
}

/**
 * The rows in view. Between `hold` and `release` they keep their places while their contents change, so that
 * activity in one session cannot put another under the pointer. A new `view` releases them too.
 */
export function useSteadyRows(fresh: Session[], view: string): SteadyRows {
  const [held, setHeld] = useState<{ view: string; rows: Session[] } | null>(null);
  const shown = held?.view === view ? held.rows : [];
  const byId = new Map([...shown, ...fresh].map((session) => [session.id, session]));
  const idsOf = (sessions: Session[]): string[] => sessions.map((session) => session.id);
  const rows = holdOrder(idsOf(shown), idsOf(fresh))
    .slice(0, fresh.length)
    .flatMap((id) => byId.get(id) ?? []);
  return {
    rows,
    hold: () => {
      if (shown.length < rows.length) setHeld({ view, rows });
    },
    release: () => setHeld(null),
  };
}
