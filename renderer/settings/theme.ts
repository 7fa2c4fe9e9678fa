import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Input } from '#shared/api.ts';
import { call } from '../api/client.ts';
import { showError } from '../ui/toasts.ts';

type Theme = Input<'host.setTheme'>['theme'];

export const useTheme = create<{ theme: Theme }>()(
  persist(() => ({ theme: 'system' as Theme }), { name: 'theme' }),
);

export function setTheme(theme: Theme): void {
  useTheme.setState({ theme });
  document.documentElement.dataset.theme = theme;
  call('host.setTheme', { theme }).catch(showError);
}

export function restoreTheme(): void {
  setTheme(useTheme.getState().theme);
}
