import { pageFile, type PageFile } from '#core/host/page-files.ts';

export const APP_SCHEME = 'stepback';
const APP_HOST = 'app';
export const PAGE_URL = `${APP_SCHEME}://${APP_HOST}/index.html`;

export function isAppUrl(text: string): boolean {
  const url = URL.parse(text);
  return url?.protocol === `${APP_SCHEME}:` && url.host === APP_HOST;
}

export function serveAppFile(folder: string, url: string): PageFile {
  return pageFile(folder, isAppUrl(url) ? new URL(url).pathname : null);
}
