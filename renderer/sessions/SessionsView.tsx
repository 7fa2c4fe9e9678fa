import { Compass, List } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Result } from '#shared/api.ts';
import { queryClient, useApi } from '../api/queries.ts';
import { useGuide } from '../navigation/guide.ts';
import { showView } from '../navigation/navigation.ts';
import { firstPageOf, useSessionList } from '../navigation/session-list.ts';
import { AddStoreButton, RemoveExamplesButton } from '../stores/StoreButtons.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty, ErrorState, Loading } from '../ui/States.tsx';
import { useNarrow } from '../ui/use-narrow.ts';
import { FilterBar } from './FilterBar.tsx';
import { SessionTable } from './SessionTable.tsx';
import './sessions.css';

function EmptyLibrary(): ReactNode {
  const openGuide = (
    <Button icon={Compass} onClick={() => showView('setup')}>
      Open the guide
    </Button>
  );
  return (
    <Empty icon={List} title="Your library is empty" actions={openGuide}>
      Add a store, which is a file, folder or server where an agent saves its runs.
    </Empty>
  );
}

/** `guide` is shown in place of an empty library, unless the user has hidden it. */
export function SessionsView({ guide }: { guide?: ReactNode }): ReactNode {
  const isGuideHidden = useGuide(({ hidden }) => hidden);
  const narrow = useNarrow();
  const { data: stores, error } = useApi('stores.list', {});
  // History outlives its store, so a library without stores need not be empty.
  const history = useApi('sessions.list', stores?.length === 0 ? { limit: 1, subagents: true } : null);
  // At launch the first rows are here before the stores are.
  const rows =
    queryClient.getQueryData<Result<'sessions.list'>>([
      'sessions.list',
      firstPageOf(useSessionList.getState()),
    ])?.rows ?? [];

  if (error) return <ErrorState error={error} />;
  const isEmpty = stores?.length === 0 && history.data?.total === 0;
  if (isEmpty && !isGuideHidden) return guide ?? <Loading />;
  if (rows.length === 0 && !stores?.length && history.isPending) return <Loading />;
  return (
    <>
      <header className="bar">
        <h1 className="grow">Sessions</h1>
        {(stores ?? rows.filter(({ imported }) => !imported)).some(({ example }) => example) && (
          <RemoveExamplesButton />
        )}
        <AddStoreButton />
      </header>
      {isEmpty ? (
        <EmptyLibrary />
      ) : (
        <>
          <FilterBar />
          <SessionTable key={String(narrow)} narrow={narrow} />
        </>
      )}
    </>
  );
}
