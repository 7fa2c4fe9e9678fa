import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Approval, Inbox } from '#shared/model/approval.ts';
import { call } from '../api/client.ts';
import { holdRows } from './hold-rows.ts';

const PAGE_SIZE = 200;

export interface InboxListing {
  loaded: boolean;
  error: Error | null;
  open: Approval[];
  finished: Approval[];
  /** Null when every open one is listed. */
  loadMore: (() => void) | null;
  /** Lets the rows that have finished go, except this one. */
  tidy: (keptId: string | null) => void;
}

/** A row keeps its place when it finishes. It leaves when another arrives, unless it is selected or `pointedAt`. */
export function useInbox(selectedId: string | null, pointedAt: boolean): InboxListing {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [held, setHeld] = useState<{ from?: Inbox; rows: Approval[] }>({ rows: [] });
  const { data, error } = useQuery({
    queryKey: ['approvals.inbox', { limit }],
    queryFn: () => call('approvals.inbox', { limit }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const tidied = (rows: Approval[], keptId: string | null): Approval[] =>
    pointedAt ? rows : rows.filter(({ id, finished }) => !finished || id === keptId);

  let open = held.rows;
  if (data && data !== held.from) {
    open = holdRows(held.rows, data);
    if (open.length > held.rows.length) open = tidied(open, selectedId);
    setHeld({ from: data, rows: open });
  }
  return {
    loaded: data !== undefined,
    error,
    open,
    finished: data?.finished.filter(({ id }) => !open.some((row) => row.id === id)) ?? [],
    loadMore: data && data.openCount > data.open.length ? () => setLimit(limit + PAGE_SIZE) : null,
    tidy: (keptId) => setHeld((now) => ({ ...now, rows: tidied(now.rows, keptId) })),
  };
}
