import type { ReactNode } from 'react';
import { plural } from '#shared/format.ts';
import { IN_BROWSER } from '../api/client.ts';
import { useApi, useSourceLabel } from '../api/queries.ts';
import { showView } from '../navigation/navigation.ts';
import { addStores } from '../stores/adding.ts';
import { ActionButton, AddStoreButton, LoadExamplesButton } from '../stores/StoreButtons.tsx';
import { SetupRow, SetupStep } from './SetupStep.tsx';

/** The guide stands in for the list only while the library is empty, so it first moves to its own address. */
function addAndStay(paths: string[]): Promise<unknown> {
  showView('setup');
  return addStores(paths);
}

export function StoresStep({ libraryPath }: { libraryPath: string }): ReactNode {
  const sourceLabel = useSourceLabel();
  const stores = useApi('stores.list', {});
  const discovered = useApi('stores.discover', {});
  const added = stores.data?.filter(({ example }) => !example) ?? [];
  const found = discovered.data ?? [];
  const sessionCount = added.reduce((sum, store) => sum + store.sessionCount, 0);
  const problemCount = added.reduce((sum, store) => sum + store.problemCount, 0);
  const addedState = sessionCount === 0 && problemCount > 0 ? 'stuck' : 'done';
  return (
    <SetupStep
      title="Add your agents’ runs"
      state={stores.data && discovered.data && (added.length > 0 ? addedState : 'open')}
      error={stores.error ?? discovered.error}
      about={
        <>
          A store is where an agent saves its runs. Adding one changes nothing in it, and copies its runs,
          with whatever secrets they hold, into your library at <code>{libraryPath}</code>
        </>
      }
    >
      {added.length > 0 && (
        <p>
          Stepback reads {plural(added.length, 'store')}, with{' '}
          <button className="link" onClick={() => showView('sessions')}>
            {plural(sessionCount, 'session')}
          </button>
          {problemCount > 0 && (
            <>
              {' and '}
              <button className="link" onClick={() => showView('stores')}>
                {plural(problemCount, 'problem')}
              </button>
            </>
          )}
          .
        </p>
      )}
      {found.length > 0 && (
        <ul className="card divided plain-list" aria-label="Found stores">
          {found.map(({ source, path }) => (
            <SetupRow key={`${source} ${path}`} name={sourceLabel(source)} detail={<code>{path}</code>}>
              <ActionButton
                variant={found.length === 1 ? 'primary' : undefined}
                aria-label={`Add ${path}`}
                action={() => addAndStay([path])}
              >
                Add
              </ActionButton>
            </SetupRow>
          ))}
        </ul>
      )}
      {added.length + found.length === 0 && <p>No runs were found in the agents’ usual folders.</p>}
      <div className="row wrap">
        {found.length > 1 && (
          <ActionButton variant="primary" action={() => addAndStay(found.map(({ path }) => path))}>
            Add all
          </ActionButton>
        )}
        <AddStoreButton variant={added.length + found.length === 0 ? 'primary' : undefined} />
        {!stores.data?.some(({ example, demo }) => example && !demo) && <LoadExamplesButton />}
        {!IN_BROWSER && (
          <span className="muted small">You can also drop a file or folder on the window.</span>
        )}
      </div>
    </SetupStep>
  );
}
