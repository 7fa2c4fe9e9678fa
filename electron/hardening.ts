import { app, protocol, type Session } from 'electron';
import { APP_SCHEME, isAppUrl, serveAppFile } from './app-files.ts';

/** Must run before the app is ready. */
export function hardenApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // Chromium's own requests, and the page's connection hints, pass by `webRequest`. No name resolves for them.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');

  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  });
}

/** Leaves the session able to load the files in `pageFolder`, and nothing else. */
export function hardenSession(session: Session, pageFolder: string): void {
  // Its successor, `handle`, loads Node's `fetch` and streams each file, which adds a fifth to the launch.
  session.protocol.registerBufferProtocol(APP_SCHEME, ({ url }, respond) => {
    const { status, headers, body } = serveAppFile(pageFolder, url);
    respond({ statusCode: status, headers, data: body });
  });
  session.webRequest.onBeforeRequest(({ url }, respond) => {
    respond({ cancel: !isAppUrl(url) && URL.parse(url)?.protocol !== 'devtools:' });
  });
  session.on('will-download', (event) => event.preventDefault());

  session.setPermissionRequestHandler((_contents, _permission, respond) => respond(false));
  session.setPermissionCheckHandler(() => false);
  session.setDevicePermissionHandler(() => false);

  // A dictionary is downloaded for each language, even while the checker is off.
  session.setSpellCheckerLanguages([]);
  session.setSpellCheckerEnabled(false);
}
