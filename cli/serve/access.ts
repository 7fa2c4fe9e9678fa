import { randomBytes, timingSafeEqual } from 'node:crypto';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/;

export function randomToken(): string {
  return randomBytes(24).toString('base64url');
}

export function isToken(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Why a request is not from Stepback's own page, or null. */
export function foreignReason(request: Request): string | null {
  const [host, origin] = [request.headers.get('host'), request.headers.get('origin')];
  // Another name is a site that points its DNS at this machine. The port is free, since a tunnel may change it.
  if (!LOOPBACK_HOST.test(host ?? '')) return 'Open Stepback at 127.0.0.1 or localhost.';
  // Browsers leave Origin out only when they load a page or a file.
  const onlyLoads = request.method === 'GET' && !request.headers.has('upgrade');
  if (origin === `http://${host}` || (origin === null && onlyLoads)) return null;
  return "Only Stepback's own page may call it.";
}
