import { app, Menu, Tray, type BrowserWindow } from 'electron';
import { formatCount } from '#shared/format.ts';
import { icon } from './icons.ts';

const IS_MAC = process.platform === 'darwin';

/** Puts Stepback in the tray. Gives the function that shows a count there, and on the dock or taskbar. */
export function createTray(window: BrowserWindow, openInbox: () => void): (count: number) => void {
  const plain = icon(IS_MAC ? 'trayTemplate' : 'tray');
  const tray = new Tray(plain);
  // On macOS a click opens the menu.
  if (!IS_MAC) tray.on('click', openInbox);
  let shown: number | undefined;

  function showCount(count: number): void {
    if (count === shown || window.isDestroyed()) return;
    shown = count;
    const label = count > 0 ? `${formatCount(count)} waiting` : 'nothing waiting';
    const numbered = count > 0 ? icon(`tray-${count > 9 ? 'more' : count}`) : null;
    if (IS_MAC) tray.setTitle(count > 0 ? formatCount(count) : '');
    else tray.setImage(numbered ?? plain);
    tray.setToolTip(`Stepback: ${label}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: `Inbox: ${label}`, click: openInbox },
        { type: 'separator' },
        { role: 'quit' },
      ]),
    );
    if (process.platform === 'win32') window.setOverlayIcon(numbered, label);
    else app.setBadgeCount(count);
  }
  showCount(0);
  return showCount;
}
