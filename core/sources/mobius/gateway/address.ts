import { readFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { onFile } from '#core/io/file-errors.ts';
import { decodeText } from '#core/io/text.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Address } from './connection.ts';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Takes `HOST:PORT`, or the `tcp://HOST:PORT` that mobius prints. No name is ever looked up. */
export function parseAddress(text: string): Address {
  const [, bracketed, plain, digits] =
    /^(?:tcp:\/\/)?(?:\[(.+)\]|([^:/]+)):(\d+)\/?$/.exec(text.trim()) ?? [];
  const port = Number(digits);
  if (!(port >= 1 && port <= 65_535)) {
    throw new StepbackError('invalid', `"${text}" is not a gateway address. Give it as 127.0.0.1:PORT.`);
  }
  const host = plain === 'localhost' ? '127.0.0.1' : (plain ?? bracketed ?? '');
  if (!isIP(host) || !LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4')) {
    throw new StepbackError('invalid', `${text} is not a loopback address. Stepback connects to no other.`);
  }
  return { host, port };
}

/** The top-level `listen` of a `gateway.toml`. There is no default: another gateway may be on that port. */
export function configuredAddress(path: string): Address {
  const text = onFile(path, () => decodeText(readFileSync(path)));
  if (/^\s*(\[\s*tls\s*\]|tls\s*[=.])/m.test(text)) {
    throw new StepbackError(
      'unsupported',
      `${path}: This gateway listens with TLS, which Stepback does not speak.`,
    );
  }
  const [topLevel = ''] = text.split(/^\s*\[/m);
  const listen = /^\s*listen\s*=\s*["']([^"']*)["']/m.exec(topLevel)?.[1];
  if (listen === undefined) throw new StepbackError('failed', `${path}: "listen" is missing.`);
  return parseAddress(listen);
}
