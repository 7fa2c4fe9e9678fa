import { watchFile } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { app, Menu, session, utilityProcess, type BrowserWindow } from 'electron';
import { typedLauncher } from '#core/host/launcher/launcher.ts';
import { replyOf } from '#core/host/reply.ts';
import { SavePaths } from '#core/host/save-paths.ts';
import { resolveLibraryPath } from '#core/library/location.ts';
import type { ApiEvent } from '#shared/api.ts';
import { asString } from '#shared/json.ts';
import { PAGE_URL } from './app-files.ts';
import { createAttention, type Attention } from './attention.ts';
import { EngineSupervisor } from './engine-supervisor.ts';
import { readFirstScreen, type FirstScreen } from './first-screen.ts';
import { hardenApp, hardenSession } from './hardening.ts';
import { hostMethods } from './host-methods.ts';
import { answerCalls, sendEvent } from './ipc.ts';
import { bringToFront, createMainWindow } from './main-window.ts';
import { addTextContextMenu, applicationMenu } from './menu.ts';
import { profileFolder } from './profile.ts';

const PAGE_FOLDER = join(import.meta.dirname, '..', 'renderer');

function startEngine(
  window: BrowserWindow,
  libraryPath: string,
  onEvent: (event: string) => void,
): EngineSupervisor {
  const entry = join(import.meta.dirname, 'engine-process.cjs');
  // On macOS the engine's own executable is a helper, which cannot open a window.
  const args = [libraryPath, app.getAppPath(), process.execPath];
  const engine = new EngineSupervisor(
    () => utilityProcess.fork(entry, args, { serviceName: 'Stepback engine' }),
    onEvent,
    typedLauncher(libraryPath),
  );
  // Every time, so that a second quit does not cut the wait short.
  app.on('will-quit', (event) => {
    event.preventDefault();
    void engine.close().then(() => app.exit());
  });

  // File events get lost, as during sleep or on a network drive. Coming back to the window catches up.
  let syncing: Promise<unknown> | null = null;
  window.on('focus', () => {
    // An engine that has yet to start reads every store anyway.
    if (engine.isRunning)
      syncing ??= engine.call('stores.sync', '{"local":true}').finally(() => (syncing = null));
  });
  return engine;
}

function connectPage(
  window: BrowserWindow,
  engine: EngineSupervisor,
  attention: Attention,
  firstScreen: FirstScreen,
): void {
  const savePaths = new SavePaths();
  const host = hostMethods(window, savePaths, attention);
  answerCalls(window.webContents, async (name, text, signal) => {
    const ready = await firstScreen(name, text);
    if (ready) return ready;
    // The schemas take a while to load, and the first screen needs none.
    const { checkCaller, checkRequest, isHostMethod } = await import('#core/host/request.ts');
    const request = checkRequest(name, text);
    checkCaller(request, 'window');
    const { method, input, spec } = request;
    if (isHostMethod(method)) return replyOf(() => host[method](input as never));
    return savePaths.guard(request, () => engine.call(method, JSON.stringify(input), signal, spec.effect));
  });
}

function open(libraryPath: string, firstScreen: FirstScreen): void {
  hardenSession(session.defaultSession, PAGE_FOLDER);
  const window = createMainWindow();
  const page = window.webContents;
  // First, so that the page's process starts while the rest is set up.
  page.loadURL(PAGE_URL).catch(console.error);
  const engine = startEngine(window, libraryPath, (event) => {
    sendEvent(page, event);
    if ((JSON.parse(event) as ApiEvent).type !== 'progress') attention.refresh();
  });
  const attention = createAttention(window, engine);
  connectPage(window, engine, attention, firstScreen);

  Menu.setApplicationMenu(
    applicationMenu((command) =>
      sendEvent(page, JSON.stringify({ type: 'menu', command } satisfies ApiEvent)),
    ),
  );
  addTextContextMenu(window);
  app.on('second-instance', () => bringToFront(window));
  app.on('activate', () => bringToFront(window));
  if (import.meta.env.DEV) watchFile(join(PAGE_FOLDER, 'index.html'), { interval: 200 }, () => page.reload());
}

// Not strict, because Chromium's switches are among the arguments.
const { values } = parseArgs({
  args: process.argv.slice(1),
  options: { library: { type: 'string' } },
  strict: false,
});
const libraryPath = resolveLibraryPath(asString(values.library));

app.setPath('userData', profileFolder(libraryPath));
if (app.requestSingleInstanceLock()) {
  const firstScreen = readFirstScreen(libraryPath);
  hardenApp();
  // Windows shows notifications only for an app with an id.
  if (process.platform === 'win32')
    app.setAppUserModelId(app.isPackaged ? 'dev.stepback.app' : process.execPath);
  // Keeps Electron from building its own menu first.
  Menu.setApplicationMenu(null);
  app.on('window-all-closed', () => app.quit());
  void app.whenReady().then(() => open(libraryPath, firstScreen));
} else {
  console.error(`Stepback is already open on ${libraryPath}.`);
  app.exit();
}
