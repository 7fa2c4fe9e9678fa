import { SOURCES } from '#core/sources/registry.ts';
import { RemoteError } from '#core/sources/remote.ts';
import type { Source } from '#core/sources/source.ts';
import { scratchEngine } from './engine.ts';
import { scratchLibrary } from './scratch-library.ts';
import { line } from './scripted-source.ts';

export const STORE_URL = 'made-up://host/db';

/** A source whose one store is a server in memory. It opens no socket. */
function remoteSource() {
  const server = {
    password: 's3cr3t/pass' as string | null,
    state: 'up' as 'up' | 'down' | 'silent',
    /** It takes the next answer, and goes down before it replies. */
    losesReply: false,
    updates: [],
    answers: new Map(),
    calls: [] as string[],
    opened: [],
    /** A thread asks about a `shell` call. */
    ask(
      nativeId: string,
      call: object = { name: 'shell', arguments: { command: 'ls' } },
      at: number | null = null,
    ) {
      const calls = [{ ...call, choices: ['approve', 'reject'] }];
      const requests = [{ key: nativeId, checkpoint: 'c0', at, calls, address: null }];
      server.updates.push({ ref: { nativeId }, checkpoints: line(1), requests });
    },
  };
  async function reach(call: string, secret: unknown) {
    server.calls.push(call);
    if (server.state === 'silent') await new Promise(() => {});
    if (server.state === 'down') throw new RemoteError('unreachable', 'The server is down.');
    if (secret !== server.password) throw new RemoteError('refused', 'The password is wrong.');
  }
  const source: Source = {
    name: 'made-up',
    version: 1,
    label: 'Made up',
    reads: 'a server',
    discover: () => [],
    detect: () => null,
    watch() {
      throw new Error('A URL was watched as a path.');
    },
    remotes: [
      {
        schemes: ['made-up'],
        credential: 'Passphrase',
        async find(url, credential) {
          if (!URL.canParse(url)) throw new Error(`Cannot parse ${url}`);
          const secret = credential ?? (decodeURIComponent(new URL(url).password) || null);
          await reach('find', secret);
          return [{ path: STORE_URL, secret }];
        },
      },
    ],
    open(_store, { secret, days }) {
      server.opened.push({ secret, days });
      return {
        async *read({ cursors }) {
          await reach('read', secret);
          for (let next = Number(cursors.get('all') ?? 0); next < server.updates.length; next++)
            yield { unit: 'all', cursor: next + 1, sessions: [server.updates[next]] };
        },
      };
    },
    exportNative: () => ({ extension: 'bin', chunks: () => [] }),
    approvals: {
      async deliver({ store, request, answer }) {
        await reach('deliver', store.secret);
        server.answers.set(request.key, answer.decisions[0].type);
        if (!server.losesReply) return {};
        server.state = 'down';
        throw new RemoteError('unreachable', 'The server is down.');
      },
      async confirm({ store, request }) {
        await reach('confirm', store.secret);
        return { state: server.answers.has(request.key) ? 'delivered' : 'absent' };
      },
    },
  };
  return { source, server };
}

export function remoteEngine(abilities: Partial<Source> = {}, others: readonly Source[] = []) {
  const { source, server } = remoteSource();
  const libraryPath = scratchLibrary();
  const open = () => scratchEngine({ libraryPath, sources: [{ ...source, ...abilities }, ...others] });
  const engine = open();
  const add = (more = {}) =>
    engine.call('stores.add', { paths: [STORE_URL], credential: server.password, ...more });
  const store = async () => (await engine.call('stores.list', {})).find(({ path }) => path === STORE_URL);
  const approval = async (sessionId: string) =>
    (await engine.call('approvals.list', { sessionId })).rows.at(-1);
  return { engine, server, libraryPath, open, add, store, approval };
}

/** For a component test, whose engine has the usual sources. Call it before the page is shown. */
export function registerRemoteSource() {
  const { source, server } = remoteSource();
  const sources = SOURCES as Source[];
  sources.push(source);
  return {
    ask: server.ask,
    set: (change: object) => void Object.assign(server, change),
    unregister: () => void sources.splice(sources.indexOf(source), 1),
  };
}
