import type { Query } from '@tanstack/react-query';
import type { MenuCommand } from '#shared/api.ts';
import { subscribe } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { pickAndAddStores } from '../stores/adding.ts';
import { showError } from '../ui/toasts.ts';
import { recordProgress, useActivity } from './activity.ts';
import { showView, useNavigation } from './navigation.ts';

const REST_BETWEEN_REFRESHES_MS = 50;
const READS_THE_OPEN_SESSION = /^(checkpoints\.|sessions\.(strip|nodePath))/;

let due: { openSession: boolean } | null = null;
let refreshing = false;

/** One round of reads at a time, so that a flood of changes neither starves the screen nor swamps the engine. */
async function refresh(sessionIds: string[] | null): Promise<void> {
  const { route } = useNavigation.getState();
  const touchesOpenSession = route.view === 'session' && (sessionIds?.includes(route.id) ?? true);
  due = { openSession: touchesOpenSession || (due?.openSession ?? false) };
  if (refreshing) return;
  refreshing = true;
  while (due) {
    const { openSession } = due;
    due = null;
    const predicate = (query: Query): boolean =>
      openSession || !READS_THE_OPEN_SESSION.test(String(query.queryKey[0]));
    // A read that began before the change may not have seen it, and a first read cannot be restarted.
    if (queryClient.isFetching() > 0) {
      await queryClient.refetchQueries({ fetchStatus: 'fetching' }, { cancelRefetch: false });
    }
    await queryClient.invalidateQueries({ predicate });
    await new Promise((resolve) => setTimeout(resolve, REST_BETWEEN_REFRESHES_MS));
  }
  refreshing = false;
}

// Fork and export belong to the open session, which listens for them itself.
const MENU_ACTIONS: Partial<Record<MenuCommand, () => void>> = {
  'add-file': () => void pickAndAddStores('file').catch(showError),
  'add-folder': () => void pickAndAddStores('folder').catch(showError),
  'show-inbox': () => showView('inbox'),
  'show-sessions': () => showView('sessions'),
  'show-search': () => showView('search'),
  'show-usage': () => showView('usage'),
  'show-stores': () => showView('stores'),
  'show-settings': () => showView('settings'),
};

export function listenToHost(): void {
  subscribe((event) => {
    switch (event.type) {
      case 'changed':
        return void refresh(event.sessionIds);
      case 'progress':
        return recordProgress(event.progress);
      case 'menu':
        return MENU_ACTIONS[event.command]?.();
      case 'engine':
        useActivity.setState({ engine: event.state, imports: [] });
        if (event.state === 'ready') void refresh(null);
    }
  });
}
