// A URL as libpq reads it, and the one spelling of it that names a store.
import { userInfo } from 'node:os';
import { resolve } from 'node:path';
import { StepbackError } from '#shared/errors.ts';
import { decodeUrlPart } from '../../kit/url-part.ts';
import type { Machine } from '../../source.ts';

/** The parameters that a store's URL keeps, each with the variable that stands in for it. */
const SETTINGS = {
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  options: 'PGOPTIONS',
};
const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** `URL` refuses a user without a host, which libpq allows. */
const NO_HOST = 'no-host.invalid';

export interface Address {
  /** A name, an address, or the folder of a socket. */
  host: string;
  port: number;
  user: string;
  password: string | null;
  database: string;
  schema: string | null;
  settings: Partial<Record<keyof typeof SETTINGS, string>>;
}

function invalid(reason: string): never {
  throw new StepbackError('invalid', reason);
}

function settingsOf(query: URLSearchParams, { env }: Machine): Address['settings'] {
  const settings: Address['settings'] = Object.fromEntries(
    Object.entries(SETTINGS).flatMap(([name, variable]) => {
      const value = query.get(name) || env[variable];
      const isFile = /^ssl(rootcert|cert|key)$/.test(name) && value !== 'system';
      return value ? [[name, isFile ? resolve(value) : value]] : [];
    }),
  );
  // As node-postgres reads it.
  if (query.get('ssl') === 'true' && !query.has('sslmode')) settings.sslmode = 'verify-full';
  if (settings.sslmode && !SSL_MODES.includes(settings.sslmode))
    invalid(`The sslmode must be one of ${SSL_MODES.join(', ')}.`);
  return settings;
}

/** What the URL leaves out comes from the `PG…` variables. */
export function readAddress(typed: string, machine: Machine): Address {
  const url =
    URL.parse(typed.replace(/^([^/]*\/\/(?:[^/?#]*@)?)(?=(:\d+)?([/?]|$))/, `$1${NO_HOST}`)) ??
    invalid('This is not a URL of one Postgres server, such as postgres://user@host:5432/database.');
  const { env } = machine;
  // A plus sign in a value is no space to libpq.
  const query = new URLSearchParams(url.search.replaceAll('+', '%2B'));
  const part = (name: string, inUrl: string, variable: string): string | undefined =>
    query.get(name) || decodeUrlPart(inUrl) || env[variable] || undefined;
  const named = url.hostname === NO_HOST ? '' : url.hostname.replace(/^\[(.*)\]$/, '$1');
  const host = part('host', named, 'PGHOST') ?? 'localhost';
  const port = Number(part('port', url.port, 'PGPORT') ?? 5432);
  if (!Number.isInteger(port) || port < 1 || port > 65_535) invalid('The port must be from 1 to 65535.');
  const user = part('user', url.username, 'PGUSER') ?? userInfo().username;
  return {
    host: host.startsWith('/') ? host : host.toLowerCase(),
    port,
    user,
    password: query.get('password') || decodeUrlPart(url.password) || null,
    database: part('dbname', url.pathname.replace(/^\/|\/$/g, ''), 'PGDATABASE') ?? user,
    schema: query.get('schema'),
    settings: settingsOf(query, machine),
  };
}

/** The URL of the store in one schema, without the password. */
export function placeOf({ host, port, user, database, settings }: Address, schema: string): string {
  const server = host.includes(':') && !host.startsWith('/') ? `[${host}]` : encodeURIComponent(host);
  const query = Object.entries({ schema, ...settings }).map(
    ([name, value]) => `${name}=${encodeURIComponent(value)}`,
  );
  return `postgres://${encodeURIComponent(user)}@${server}:${port}/${encodeURIComponent(database)}?${query.join('&')}`;
}
