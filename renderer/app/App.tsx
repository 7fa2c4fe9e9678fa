import type { ReactNode } from 'react';
import { create } from 'zustand';
import { useNavigation, type Route } from '../navigation/navigation.ts';
import { SessionsView } from '../sessions/SessionsView.tsx';
import { DropTarget } from '../stores/DropTarget.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Toaster } from '../ui/Toaster.tsx';
import type * as Screens from './screens.tsx';
import { Sidebar } from './Sidebar.tsx';
import './app.css';

const SESSION_LIST: Route = { view: 'sessions' };

const useScreens = create<{ screens?: typeof Screens }>(() => ({}));

export async function loadScreens(): Promise<void> {
  useScreens.setState({ screens: await import('./screens.tsx') });
}

export function App(): ReactNode {
  const { route: wanted, dialog } = useNavigation();
  const { screens } = useScreens();
  // The list stays until what replaces it has loaded.
  const route = screens ? wanted : SESSION_LIST;
  return (
    <div className="app">
      <Sidebar />
      <main className="view">
        <ErrorBoundary key={JSON.stringify(route)}>
          {screens?.viewFor(route) ?? <SessionsView guide={screens?.viewFor({ view: 'setup' })} />}
        </ErrorBoundary>
      </main>
      {dialog && screens?.dialogFor(dialog)}
      <DropTarget />
      <Toaster />
    </div>
  );
}
