import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/controls.css';
import './styles/status.css';
import './styles/overlays.css';
import './styles/lists.css';
import './content/content.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/queries.ts';
import { App } from './app/App.tsx';
import { listenToHost } from './app/events.ts';
import { restoreAttention } from './settings/attention.ts';
import { revealDirectionControls } from './app/reveal-direction.ts';
import { restoreTheme } from './settings/theme.ts';

const root = document.getElementById('root');
if (!root) throw new Error('The page has no root element.');

restoreTheme();
restoreAttention();
revealDirectionControls();
listenToHost();
createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
