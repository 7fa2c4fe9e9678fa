import { create } from 'zustand';
import type { HookChange } from '#shared/model/agent.ts';
import type { Rule } from '#shared/model/rule.ts';

export type View = 'inbox' | 'sessions' | 'search' | 'usage' | 'rules' | 'audit' | 'stores' | 'settings';
export type Route =
  | { view: View }
  | { view: 'inbox'; approvalId: string; openedAt: number }
  | { view: 'session'; id: string; checkpointId: string | null };

export type DeleteTarget = { sessionId: string; title: string } | { storeId: string } | { project: string };

export type OpenDialog =
  | { type: 'delete'; target: DeleteTarget }
  | { type: 'add-store' }
  | { type: 'hook'; source: string; change: HookChange }
  | { type: 'prices' }
  | { type: 'pair'; storeId: string }
  | { type: 'fork'; checkpointId: string }
  | { type: 'export'; sessionId: string; checkpointId: string | null }
  | { type: 'rule'; rule?: Rule }
  | { type: 'rule-from-call'; approvalId: string; call: number }
  | { type: 'export-selection'; sessionIds: string[] }
  | { type: 'restore'; sessionId: string };

export const useNavigation = create<{ route: Route; dialog: OpenDialog | null }>(() => ({
  route: routeInHistory(),
  dialog: null,
}));

// Routes are kept in the history, so that back, forward and reload work.
function routeInHistory(): Route {
  return (history.state as Route | null) ?? { view: 'sessions' };
}
addEventListener('popstate', () => useNavigation.setState({ route: routeInHistory(), dialog: null }));

function show(route: Route): void {
  if (JSON.stringify(route) !== JSON.stringify(routeInHistory())) history.pushState(route, '');
  useNavigation.setState({ route, dialog: null });
}

export function showView(view: View): void {
  show({ view });
}

export function showSession(id: string, checkpointId: string | null = null): void {
  show({ view: 'session', id, checkpointId });
}

/** The time makes it a new route, even when the inbox was last opened on the same item. */
export function showApproval(approvalId: string): void {
  show({ view: 'inbox', approvalId, openedAt: Date.now() });
}

export function openDialog(dialog: OpenDialog): void {
  useNavigation.setState({ dialog });
}

export function closeDialog(): void {
  useNavigation.setState({ dialog: null });
}
