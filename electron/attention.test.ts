import { EventEmitter } from 'node:events';
import { app } from 'electron';
import { expect, test, vi } from 'vitest';
import { createAttention } from './attention.ts';

vi.mock('electron', async () => ({ app: new (await import('node:events')).EventEmitter() }));

test.each([
  ['Keep editing', false, 1],
  ['Discard', true, 0],
])('after a quit is answered with "%s", the tray is as it should be', (_answer, defaultPrevented, hidden) => {
  const window = Object.assign(new EventEmitter(), { hide: vi.fn(), webContents: new EventEmitter() });
  createAttention(window, {}).configure({ keepInTray: true });
  const close = () => window.emit('close', { preventDefault() {} });
  app.emit('before-quit');
  close();
  expect(window.hide).not.toHaveBeenCalled();
  window.webContents.emit('will-prevent-unload', { defaultPrevented });
  close();
  expect(window.hide).toHaveBeenCalledTimes(hidden);
});
