import { app, Notification, type BrowserWindow } from 'electron';
import type { ApiEvent, Input, Reply, Result } from '#shared/api.ts';
import { coalesce } from '#shared/coalesce.ts';
import { parseJson } from '#shared/json.ts';
import { LATEST_WAITING, NoticePicker, withoutMarkup, type Notice } from '#shared/notices.ts';
import type { EngineSupervisor } from './engine-supervisor.ts';
import { icon } from './icons.ts';
import { sendEvent } from './ipc.ts';
import { bringToFront } from './main-window.ts';
import { createTray } from './tray.ts';

const inert = (text: string): string => (process.platform === 'linux' ? withoutMarkup(text) : text);

export interface Attention {
  /** Looks at what is waiting. */
  refresh(): void;
  configure(settings: Input<'host.setAttention'>): void;
}

/** How a request reaches someone who is not looking at the window. It does not depend on the page, which may be hidden. */
export function createAttention(window: BrowserWindow, engine: EngineSupervisor): Attention {
  const settings = { notify: false, notifyTurns: false, keepInTray: false };
  const picker = new NoticePicker(Date.now());
  // Also keeps each from being collected before it is clicked.
  const notifications = new Map<string, Notification>();
  const turnNotifications = new Map<string, Notification>();
  const open = (event: ApiEvent): void => {
    if (window.isDestroyed()) return;
    bringToFront(window);
    sendEvent(window.webContents, JSON.stringify(event));
  };
  let hasFailed = false;
  let isQuitting = false;
  let showCount: ((count: number) => void) | undefined;

  app.on('before-quit', () => (isQuitting = true));
  // The window's own listener has asked by now. "Keep editing" leaves the default, which calls the quit off.
  window.webContents.on('will-prevent-unload', (event) => (isQuitting &&= event.defaultPrevented));
  window.on('close', (event) => {
    if (isQuitting || !settings.keepInTray) return;
    event.preventDefault();
    window.hide();
  });

  function notify(kept: Map<string, Notification>, { key, title, body, opens }: Notice): void {
    if (!settings.notify || (window.isVisible() && window.isFocused()) || !Notification.isSupported()) return;
    const notification = new Notification({ title: inert(title), body: inert(body), icon: icon('icon') });
    notification.on('click', () => open(opens));
    // As on macOS, for an app that is not signed.
    notification.on('failed', (_event, cause) => {
      if (window.isDestroyed()) return;
      window.flashFrame(true);
      if (!hasFailed)
        sendEvent(
          window.webContents,
          JSON.stringify({ type: 'notification-failed', cause } satisfies ApiEvent),
        );
      hasFailed = true;
    });
    kept.get(key)?.close();
    kept.set(key, notification);
    notification.show();
  }

  async function look(): Promise<void> {
    if (window.isDestroyed()) return;
    // Not before, since the first rows come first.
    showCount ??= createTray(window, () => open({ type: 'menu', command: 'show-inbox' }));
    const reply = parseJson(await engine.call('approvals.list', JSON.stringify(LATEST_WAITING))) as Reply;
    if (!reply.ok || window.isDestroyed()) return;
    const { total, rows } = reply.result as Result<'approvals.list'>;
    showCount(total);
    for (const notice of picker.pickRequests(rows)) notify(notifications, notice);
    if (total > rows.length) return;
    for (const [id, notification] of notifications) {
      if (rows.some((approval) => approval.id === id)) continue;
      notification.close();
      notifications.delete(id);
    }
  }

  async function lookAtTurns(): Promise<void> {
    const reply = parseJson(await engine.call('turns.list', '{}')) as Reply;
    if (!reply.ok || window.isDestroyed()) return;
    // Picked even when they are off, so that switching them on brings no backlog.
    const notices = picker.pickTurns(reply.result as Result<'turns.list'>);
    for (const notice of settings.notifyTurns ? notices : []) notify(turnNotifications, notice);
  }

  // Apart, so that a request never waits for the history.
  const looks = [coalesce(look), coalesce(lookAtTurns)];
  return {
    refresh: () => looks.forEach((each) => each()),
    configure: (given) => void Object.assign(settings, given),
  };
}
