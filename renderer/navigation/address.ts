// A route as the end of the page's address, such as `#/session?id=…&view=steps&step=…`.
import { SESSION_TABS, type SessionTab } from './session-tab.ts';

const VIEWS = [
  'inbox',
  'sessions',
  'search',
  'usage',
  'rules',
  'audit',
  'stores',
  'settings',
  'setup',
] as const;
export type View = (typeof VIEWS)[number];

export type Route =
  | { view: View }
  | { view: 'inbox'; approvalId: string; openedAt?: number }
  | { view: 'compare'; left: string; right: string }
  | { view: 'session'; id: string; checkpointId: string | null; openedAt?: number };

function queryOf(route: Route, tab: SessionTab): Record<string, string> {
  if (route.view === 'session')
    return { id: route.id, view: tab.toLowerCase(), ...(route.checkpointId && { step: route.checkpointId }) };
  if (route.view === 'compare') return { left: route.left, right: route.right };
  return 'approvalId' in route ? { id: route.approvalId } : {};
}

export function addressOf(route: Route, tab: SessionTab): string {
  const query = new URLSearchParams(queryOf(route, tab));
  return `#/${route.view}${query.size > 0 ? `?${query}` : ''}`;
}

/** Anything else is the list of sessions. */
export function readAddress(hash: string): { route: Route; tab?: SessionTab | undefined } {
  const [, name, query] = /^#\/(\w+)\??(.*)$/.exec(hash) ?? [];
  const { id, view, step, left, right } = Object.fromEntries(new URLSearchParams(query));
  if (name === 'session' && id) {
    const tab = SESSION_TABS.find((each) => each.toLowerCase() === view);
    return { route: { view: name, id, checkpointId: step || null }, tab };
  }
  if (name === 'compare' && left && right) return { route: { view: name, left, right } };
  if (name === 'inbox' && id) return { route: { view: name, approvalId: id } };
  return { route: { view: VIEWS.find((each) => each === name) ?? 'sessions' } };
}
