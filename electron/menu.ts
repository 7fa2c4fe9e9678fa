import { app, Menu, type BrowserWindow, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '#shared/api.ts';

type Items = MenuItemConstructorOptions[];

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };

export function applicationMenu(send: (command: MenuCommand) => void): Menu {
  const item = (id: MenuCommand, label: string, keys: string): MenuItemConstructorOptions => ({
    id,
    label,
    accelerator: `CmdOrCtrl+${keys}`,
    click: () => send(id),
  });
  const isMac = process.platform === 'darwin';
  const first: Items = isMac ? [{ role: 'appMenu' }] : [];
  const last: Items = isMac ? [{ role: 'windowMenu' }] : [];
  const developerTools: Items = app.isPackaged ? [] : [{ role: 'toggleDevTools' }];

  return Menu.buildFromTemplate([
    ...first,
    {
      label: '&File',
      submenu: [
        item('add-file', 'Add File…', 'O'),
        item('add-folder', 'Add Folder…', 'Shift+O'),
        item('import-bundle', 'Import Bundle…', 'Shift+E'),
        SEPARATOR,
        item('fork', 'Fork from This Step…', 'Shift+F'),
        item('export', 'Export…', 'E'),
        SEPARATOR,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('palette', 'Command Palette…', 'K'),
        item('shortcuts', 'Keyboard Shortcuts', '/'),
        SEPARATOR,
        item('show-inbox', 'Inbox', '1'),
        item('show-sessions', 'Sessions', '2'),
        item('show-search', 'Search', '3'),
        item('show-usage', 'Usage', '4'),
        item('show-stores', 'Stores', '5'),
        item('show-settings', 'Settings', ','),
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        SEPARATOR,
        { role: 'reload' },
        ...developerTools,
      ],
    },
    ...last,
  ]);
}

/** Electron has no context menu of its own, not even for text. */
export function addTextContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}
