import { create } from 'zustand';
import { coalesce } from '#shared/coalesce.ts';
import type { HookChange, HookPart } from '#shared/model/agent.ts';
import type { Rule } from '#shared/model/rule.ts';
import { call } from '../api/client.ts';
import { addressOf, readAddress, type Route, type View } from './address.ts';
import { showSessionTab, useSessionTab } from './session-tab.ts';

export type { Route, View };

export type DeleteTarget = { sessionId: string; title: string } | { storeId: string } | { project: string };

export type OpenDialog =
  | { type: 'delete'; target: DeleteTarget }
  | { type: 'palette' }
  | { type: 'shortcuts' }
  | { type: 'compare'; sessionId: string; checkpointId: string | null }
  | { type: 'add-store' }
  | { type: 'remove-examples' }
  | { type: 'hook'; source: string; change: HookChange; part?: HookPart }
  | { type: 'prices' }
  | { type: 'pair'; storeId: string }
  | { type: 'server'; storeId: string }
  | { type: 'resume-command'; storeId: string; sessionId?: string }
  | { type: 'run'; sessionId: string; failure?: Error }
  | { type: 'fork'; checkpointId: string }
  | { type: 'export'; sessionId: string; checkpointId: string | null }
  | { type: 'rule'; rule?: Rule }
  | { type: 'rule-from-call'; approvalId: string; call: number; part?: number }
  | { type: 'export-selection'; sessionIds: string[] }
  | { type: 'restore'; sessionId: string }
  | { type: 'snapshots'; folder: string }
  | { type: 'rewind'; checkpointId: string; paths?: string[] }
  | { type: 'undo-rewind'; folder: string }
  | { type: 'apply-fork'; sessionId: string }
  | { type: 'remove-fork-folder'; sessionId: string };

/** A browser limits how often the address may change. */
const REST_BETWEEN_ADDRESSES_MS = 250;

/** The route is in the address, so that back, forward, reload and links work. Entries are counted from 0. */
function arrive(newEntry: number): { route: Route; entry: number } {
  const { route, tab } = readAddress(location.hash);
  const { entry = newEntry } = (history.state ?? {}) as { entry?: number };
  history.replaceState({ entry }, '');
  if (tab) showSessionTab(tab);
  return { route, entry };
}

export const useNavigation = create<{
  route: Route;
  entry: number;
  lastEntry: number;
  dialog: OpenDialog | null;
  /** The open dialog, while it does work that cannot be called off. */
  busyDialog: OpenDialog | null;
}>(() => {
  const first = arrive(0);
  return { ...first, lastEntry: first.entry, dialog: null, busyDialog: null };
});

// A busy dialog stays, whatever closes or replaces it: Esc, a button, a command or going back.
useNavigation.subscribe(({ dialog, busyDialog }) => {
  if (busyDialog && dialog !== busyDialog) useNavigation.setState({ dialog: busyDialog });
});

/** The step that the user chose in the open session, once its view has said. */
let chosen: { route: Route; checkpointId: string | null } | undefined;

function writeAddress(): void {
  const { route, entry } = useNavigation.getState();
  const current = chosen?.route === route ? { ...route, checkpointId: chosen.checkpointId } : route;
  history.replaceState({ entry }, '', addressOf(current, useSessionTab.getState().tab));
}

const updateAddress = coalesce(async () => {
  writeAddress();
  await new Promise((resolve) => setTimeout(resolve, REST_BETWEEN_ADDRESSES_MS));
});

export function rememberStep(checkpointId: string | null): void {
  chosen = { route: useNavigation.getState().route, checkpointId };
  updateAddress();
}

/** A browser cannot take an entry out of its history, so going back or forward passes over a deleted session. */
async function passIfDeleted(route: Route, by: -1 | 1): Promise<void> {
  const ids =
    route.view === 'session' ? [route.id] : route.view === 'compare' ? [route.left, route.right] : [];
  if (ids.length === 0 || (await call('sessions.gone', { ids })).length === 0) return;
  const { route: now, entry, lastEntry } = useNavigation.getState();
  if (now !== route) return;
  if (entry + by >= 0 && entry + by <= lastEntry) go(by);
  else show({ view: 'sessions' }, 'replace');
}

addEventListener('popstate', () => {
  const before = useNavigation.getState();
  const isNew = history.state === null;
  const { route, entry } = arrive(before.entry + 1);
  const lastEntry = isNew ? entry : Math.max(before.lastEntry, entry);
  useNavigation.setState({ route, entry, lastEntry, dialog: null });
  if (!isNew) passIfDeleted(route, entry < before.entry ? -1 : 1).catch(console.error);
});

function show(route: Route, how: 'push' | 'replace' = 'push'): void {
  const last = useNavigation.getState();
  if (how === 'replace' || JSON.stringify(route) === JSON.stringify(last.route)) {
    useNavigation.setState({ route, dialog: null });
  } else {
    writeAddress();
    const entry = last.entry + 1;
    history.pushState({ entry }, '');
    useNavigation.setState({ route, entry, lastEntry: entry, dialog: null });
  }
  writeAddress();
}

/** Back or forward, but never out of Stepback. */
export function go(by: -1 | 1): void {
  if (useNavigation.getState().entry + by < 0) return;
  writeAddress();
  history.go(by);
}

/** Each id is a session's or a checkpoint's. */
export function showComparison(left: string, right: string, how?: 'replace'): void {
  show({ view: 'compare', left, right }, how);
}

export function showView(view: View): void {
  show({ view });
}

/** The time makes a step a new route, since the user may have selected another since it was last asked for. */
export function showSession(id: string, checkpointId: string | null = null): void {
  show({ view: 'session', id, checkpointId, ...(checkpointId && { openedAt: Date.now() }) });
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

export function setDialogBusy(isBusy: boolean): void {
  useNavigation.setState(({ dialog }) => ({ busyDialog: isBusy ? dialog : null }));
}

/** How a busy dialog closes itself, or gives way to the next, once its work is done. */
export function finishDialog(next: OpenDialog | null = null): void {
  useNavigation.setState({ dialog: next, busyDialog: null });
}
