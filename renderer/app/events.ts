import type { MenuCommand } from '#shared/api.ts';
import { subscribe } from '../api/client.ts';
import { exportTicked } from '../sessions/TableFooter.tsx';
import { pickAndAddStores } from '../stores/adding.ts';
import { showError } from '../ui/toasts.ts';
import { recordProgress, useActivity } from './activity.ts';
import { showApproval, showView, useNavigation } from './navigation.ts';
import { refresh } from './refresh.ts';

// An open session listens for fork and export itself.
const MENU_ACTIONS: Partial<Record<MenuCommand, () => void>> = {
  'add-file': () => void pickAndAddStores('file').catch(showError),
  'import-bundle': () => void pickAndAddStores('bundle').catch(showError),
  export: () => void (useNavigation.getState().route.view === 'sessions' && exportTicked()),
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
        return refresh(event.sessionIds);
      case 'progress':
        return recordProgress(event.progress);
      case 'show-approval':
        return showApproval(event.id);
      case 'menu':
        return MENU_ACTIONS[event.command]?.();
      case 'engine':
        useActivity.setState({ engine: event.state, imports: [] });
        if (event.state === 'ready') refresh(null);
    }
  });
}
