import { spawn } from 'node:child_process';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

export function hasDesktop(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** A browser that does not open is no failure: the address has been printed. */
export function openBrowser(url: string): void {
  const command = process.env.BROWSER || (OPENERS[process.platform] ?? 'xdg-open');
  // The opener may be an editor that is built on Electron too.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  spawn(command, [url], { env, stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
