import { create } from 'zustand';

export type View = 'inbox' | 'sessions' | 'usage' | 'stores' | 'settings';
export type Route = { view: View } | { view: 'session'; id: string; checkpointId: string | null };

export type OpenDialog =
  | { type: 'add-store' }
  | { type: 'pair'; storeId: string }
  | { type: 'fork'; checkpointId: string }
  | { type: 'export'; sessionId: string; checkpointId: string | null }
  | { type: 'restore'; sessionId: string };

export const useNavigation = create<{ route: Route; dialog: OpenDialog | null }>(() => ({
  route: { view: 'sessions' },
  dialog: null,
}));

export function showView(view: View): void {
  useNavigation.setState({ route: { view }, dialog: null });
}

export function showSession(id: string, checkpointId: string | null = null): void {
  useNavigation.setState({ route: { view: 'session', id, checkpointId }, dialog: null });
}

export function openDialog(dialog: OpenDialog): void {
  useNavigation.setState({ dialog });
}

export function closeDialog(): void {
  useNavigation.setState({ dialog: null });
}
