import { QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { test as base } from 'vitest';
import { page, userEvent } from 'vitest/browser';
import { queryClient } from '../../renderer/api/queries.ts';
import { App, loadScreens } from '../../renderer/app/App.tsx';
import { listenToHost } from '../../renderer/app/events.ts';
import { revealDirectionControls } from '../../renderer/app/reveal-direction.ts';
import { connect, type Host } from './bridge.ts';
import { openRemoteScene, type Scene } from './remote-scene.ts';
import { resetStores } from './zustand.ts';

export { expect } from 'vitest';
export { page, userEvent };
export { call } from '../../renderer/api/client.ts';

revealDirectionControls();
listenToHost();

interface Fixtures {
  /** The test's own folder and library. Its functions run in Node, so each gives a promise. */
  scene: Scene;
  host: Host;
  /** Draws a component, or with no argument the whole page, which a test needs to reach other views and dialogs. */
  show: (component?: ReactNode) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  scene: async ({}, provide) => {
    const scene = await openRemoteScene();
    await provide(scene);
    await scene.close();
  },

  host: async ({ scene }, provide) => {
    const { host, disconnect } = connect(scene);
    await provide(host);
    disconnect();
  },

  show: async ({ host: _connected }, provide) => {
    queryClient.clear();
    resetStores();
    localStorage.clear();
    history.replaceState(null, '', '#');
    delete document.documentElement.dataset.theme;
    await page.viewport(1360, 860);
    await userEvent.pointer({ target: document.documentElement, coords: { x: 0, y: 0 } });
    const container = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'root' }));
    const root = createRoot(container);
    await provide(async (component) => {
      await loadScreens();
      flushSync(() =>
        root.render(
          <QueryClientProvider client={queryClient}>
            {component ? <main className="view">{component}</main> : <App />}
          </QueryClientProvider>,
        ),
      );
      focus();
    });
    root.unmount();
    container.remove();
  },
});
