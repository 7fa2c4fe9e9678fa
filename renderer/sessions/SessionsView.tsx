import type { ReactNode } from 'react';
import { useApi } from '../api/queries.ts';
import { FirstRun } from '../first-run/FirstRun.tsx';
import { AddStoreButton, RemoveExamplesButton } from '../stores/StoreButtons.tsx';
import { Loaded, Loading } from '../ui/States.tsx';
import { FilterBar } from './FilterBar.tsx';
import { SessionTable } from './SessionTable.tsx';
import './sessions.css';

export function SessionsView(): ReactNode {
  const stores = useApi('stores.list', {});
  // History outlives its store, so a library without stores need not be empty.
  const history = useApi('sessions.list', stores.data?.length === 0 ? { limit: 1, subagents: true } : null);
  return (
    <Loaded query={stores}>
      {(added) => {
        if (added.length === 0 && history.isPending) return <Loading />;
        if (added.length === 0 && history.data?.total === 0) return <FirstRun />;
        return (
          <>
            <header className="bar">
              <h1 className="grow">Sessions</h1>
              {added.some((store) => store.example) && <RemoveExamplesButton />}
              <AddStoreButton />
            </header>
            <FilterBar />
            <SessionTable />
          </>
        );
      }}
    </Loaded>
  );
}
