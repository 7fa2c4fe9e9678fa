import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { scratchEngine } from '#testing/engine.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { commandCall, scriptOf } from './calls.ts';
import { server } from './index.ts';

const SOON = { timeout: 30_000 };
const COMMAND = {
  kind: 'command',
  command: "/bin/bash -lc 'make all'",
  cwd: '/shop',
  availableDecisions: ['accept', 'cancel'],
};
const CHANGES = [{ path: '/shop/a.txt', kind: { type: 'add' }, diff: 'hi\n' }];

/** One thread of a server that, like the real one, sends requests only to subscribers, and again on each resume. */
async function startDaemon(path: string) {
  const [waiting, subscribers, answers] = [new Map(), new Set<any>(), []];
  const status = () =>
    waiting.size ? { type: 'active', activeFlags: ['waitingOnApproval'] } : { type: 'idle' };
  const thread = () => ({ cwd: '/shop', status: status() });
  mkdirSync(dirname(path), { recursive: true });
  const http = createServer().listen(path);
  const sockets = new WebSocketServer({ server: http });
  const tell = (to, message) => to.forEach((each) => each.send(JSON.stringify(message)));
  const tellStatus = () =>
    tell(sockets.clients, { method: 'thread/status/changed', params: { threadId: 't', status: status() } });
  function resolve(requestId) {
    waiting.delete(requestId);
    tell(subscribers, { method: 'serverRequest/resolved', params: { threadId: 't', requestId } });
    tellStatus();
  }
  sockets.on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, method, result, error } = JSON.parse(String(data));
      if (!method) return (answers.push(result ?? error), resolve(id));
      const initialTurnsPage = { data: [{ items: [{ id: 'item-0', changes: CHANGES }] }] };
      if (id) tell([socket], { id, result: { data: ['t'], thread: thread(), initialTurnsPage } });
      if (method === 'thread/unsubscribe') subscribers.delete(socket);
      if (method !== 'thread/resume') return;
      subscribers.add(socket);
      for (const request of waiting.values()) tell([socket], request);
    }),
  );
  await once(http, 'listening');
  let nextId = 0;
  function ask(method, params = {}) {
    const id = nextId++;
    waiting.set(id, { id, method, params: { threadId: 't', itemId: `item-${id}`, ...params } });
    tellStatus();
    tell(subscribers, waiting.get(id));
    return id;
  }
  const stop = () => (sockets.clients.forEach((each) => each.terminate()), void http.close());
  onTestFinished(stop);
  const askCommand = () => ask('item/commandExecution/requestApproval', COMMAND);
  return { ask, askCommand, resolve, answers, subscribers, clients: sockets.clients, stop };
}

function setUp() {
  const machine = { home: scratchFolder(), env: {}, platform: process.platform };
  const options = { machine, libraryPath: scratchLibrary() };
  const cli = scratchEngine(options);
  const all = async () => (await cli.call('approvals.list', {})).rows;
  return {
    cli,
    start: () => startDaemon(server.socket(machine)),
    switchTo: (enabled) => cli.call('agents.setServer', { source: 'codex', enabled }),
    async open() {
      const engine = scratchEngine({ ...options, attended: true });
      await engine.watch();
      return engine;
    },
    async statesBecome(...states) {
      await expect.poll(async () => (await all()).map(({ state }) => state), SOON).toEqual(states);
      return (await all()).at(-1);
    },
    joinedBecomes: (joined) =>
      expect
        .poll(() => cli.call('agents.get', { source: 'codex' }), SOON)
        .toMatchObject({ server: { joined } }),
  };
}

test('the server is joined only while it is switched on', async () => {
  const { start, open, switchTo, statesBecome, joinedBecomes } = setUp();
  const daemon = await start();
  daemon.askCommand();
  await open();
  expect(daemon.clients.size).toBe(0);
  await switchTo(true);
  expect(await statesBecome('pending')).toMatchObject({
    sessionTitle: 'Codex in shop',
    choices: ['approve', 'reject', 'abort'],
    calls: [{ name: 'Bash', arguments: { command: 'make all' }, callId: 'item-0' }],
  });
  await switchTo(false);
  await statesBecome('expired');
  await joinedBecomes(false);
  await expect.poll(() => daemon.clients.size, SOON).toBe(0);
  expect(daemon.answers).toEqual([]);
});

test('either side answers, a patch is shown, and other requests are left alone', async () => {
  const { cli, start, open, switchTo, statesBecome, joinedBecomes } = setUp();
  await switchTo(true);
  await open();
  const daemon = await start();
  await joinedBecomes(true);

  daemon.ask('item/fileChange/requestApproval');
  const { id, calls } = await statesBecome('pending');
  expect(calls[0].action).toEqual({
    type: 'edit',
    files: [{ path: 'a.txt', diff: '@@ -0,0 +1,1 @@\n+hi\n' }],
  });
  await cli.call('approvals.decide', { id, decision: { type: 'approve-for-session' } });
  await expect.poll(() => daemon.answers, SOON).toEqual([{ decision: 'acceptForSession' }]);
  await expect.poll(() => daemon.subscribers.size, SOON).toBe(0);

  daemon.ask('item/tool/requestUserInput');
  const unknownPatch = daemon.ask('item/fileChange/requestApproval');
  expect((await statesBecome('delivered', 'pending')).choices).toEqual(['reject', 'abort']);
  daemon.resolve(unknownPatch);
  await statesBecome('delivered', 'resolved-elsewhere');
  expect(daemon.answers).toHaveLength(1);
});

test('two windows make one item, and the second takes over', async () => {
  const { cli, start, open, switchTo, statesBecome, joinedBecomes } = setUp();
  await switchTo(true);
  const daemon = await start();
  const first = await open();
  await joinedBecomes(true);
  await open();
  daemon.askCommand();
  await statesBecome('pending');
  expect(daemon.clients.size).toBe(1);
  await first.close();
  const { id } = await statesBecome('expired', 'pending');
  await cli.call('approvals.decide', { id, decision: { type: 'reject' } });
  await expect.poll(() => daemon.answers, SOON).toEqual([{ decision: 'decline' }]);
});

test('a server that ends abandons its requests, and the next is joined', async () => {
  const { cli, start, open, switchTo, statesBecome } = setUp();
  await switchTo(true);
  await open();
  const daemon = await start();
  daemon.askCommand();
  await statesBecome('pending');
  daemon.stop();
  await statesBecome('abandoned');
  const conditions = [{ argument: 'command', kind: 'command', pattern: 'make *' } as const];
  await cli.call('rules.save', {
    rule: { effect: 'allow', tool: 'Bash', conditions, scope: { type: 'everything' } },
  });
  const next = await start();
  next.askCommand();
  await expect.poll(() => next.answers, SOON).toEqual([{ decision: 'accept' }]);
});

test.each([
  ['/bin/zsh -lc ls', 'ls'],
  [
    String.raw`/bin/bash -lc "touch 'a b' && echo \""'$HOME" it'"\\'s"'!'`,
    String.raw`touch 'a b' && echo "$HOME" it\'s!`,
  ],
  ["/usr/bin/bash -c 'a\nb'", 'a\nb'],
  ["./bash -lc 'npm test'", "./bash -lc 'npm test'"],
  ["/bin/bash -lc 'npm test' more", "/bin/bash -lc 'npm test' more"],
  ["/bin/bash -lc 'open", "/bin/bash -lc 'open"],
])('the script of %j', (line, script) => expect(scriptOf(line)).toBe(script));

test('what is not a plain command is not named as one', () => {
  expect(commandCall({ ...COMMAND, kind: 'writeStdin' }).name).toBe('writeStdin');
  expect(commandCall({ ...COMMAND, networkApprovalContext: { host: 'example.com' } })).toMatchObject({
    name: 'network_access',
    arguments: { networkApprovalContext: { host: 'example.com' } },
  });
});

test('a request that shows neither a command nor a host cannot be approved', () => {
  const blank = { ...COMMAND, command: null };
  expect(commandCall(blank).choices).toEqual(['reject', 'abort']);
  expect(commandCall({ ...blank, networkApprovalContext: { host: 'example.com' } }).choices).toContain(
    'approve',
  );
});
