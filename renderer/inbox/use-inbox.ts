import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { APPROVAL_STATES, type Approval, type ApprovalState } from '#shared/model/approval.ts';
import { call } from '../api/client.ts';
import { holdOrder } from '../ui/hold-order.ts';

const OPEN_STATES: ApprovalState[] = ['pending', 'decided', 'delivered', 'failed'];
const FINISHED_STATES = APPROVAL_STATES.filter((state) => !OPEN_STATES.includes(state));
const PAGE_SIZE = 200;
const RECENT_COUNT = 50;

interface Listing {
  open: Approval[];
  finished: Approval[];
  hasMore: boolean;
}

// Open ones are read first, so one that finishes between the two reads is in both lists rather than neither.
async function readInbox(pages: number): Promise<Listing> {
  const open: Approval[] = [];
  let total = 0;
  for (let page = 0; page < pages; page++) {
    const listed = await call('approvals.list', {
      states: OPEN_STATES,
      offset: page * PAGE_SIZE,
      limit: PAGE_SIZE,
    });
    open.push(...listed.rows);
    total = listed.total;
  }
  const finished = await call('approvals.list', {
    states: FINISHED_STATES,
    order: 'latest-change',
    limit: RECENT_COUNT,
  });
  return { open, finished: finished.rows, hasMore: total > open.length };
}

export interface Inbox {
  listing: Listing | undefined;
  error: Error | null;
  loadMore: () => void;
}

/** An item keeps its place among the open ones for as long as the inbox is on screen, even once it has finished. */
export function useInbox(): Inbox {
  const [pages, setPages] = useState(1);
  const [places, setPlaces] = useState<string[]>([]);
  const { data, error } = useQuery({
    queryKey: ['inbox', pages],
    queryFn: () => readInbox(pages),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const loadMore = (): void => setPages(pages + 1);
  if (!data) return { listing: undefined, error, loadMore };

  const order = holdOrder(
    places,
    data.open.map((approval) => approval.id),
  );
  if (order.length > places.length) setPlaces(order);
  const byId = new Map([...data.open, ...data.finished].map((approval) => [approval.id, approval]));
  const listing = {
    open: order.flatMap((id) => byId.get(id) ?? []),
    finished: data.finished.filter((approval) => !order.includes(approval.id)),
    hasMore: data.hasMore,
  };
  return { listing, error, loadMore };
}
