import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sessionFiles } from '#testing/codetether.ts';
import { addStore, editJson } from '#testing/folder-store.ts';
import { allRows } from '#testing/library-contents.ts';
import { copyFixture } from '#testing/scratch.ts';

const RETURNED = '2135c269-98de-4bc0-8e5a-df265c753d9c';
const WAITING = '6aba8c1f-71cf-4abc-b2f3-d1beae752a1f';
const WAITING_SESSION = 'afdd4f84-1fd1-406f-9352-e96fa0592ce4';
const TOKEN = 'right token';

async function asking() {
  const data = copyFixture('codetether/approvals');
  const log = join(data, 'approvals', 'approvals.jsonl');
  const store = await addStore(data);
  const { engine, report } = store;
  const pending = () => allRows(engine, 'approvals.list', { states: ['pending'] });
  const [returned, waiting] = await pending();
  const original = readFileSync(log, 'utf8');
  return {
    ...store,
    data,
    log,
    pending,
    returned,
    waiting,
    appended: () => readFileSync(log, 'utf8').slice(original.length),
    decide: ({ id }, type = 'approve', reason?) =>
      engine.call('approvals.decide', { id, decision: { type, ...(reason && { reason }) } }),
    stateOf: async ({ id }) => (await engine.call('approvals.get', { id })).state,
    pair: (address, token = TOKEN) =>
      engine.call('stores.pair', { id: report.stores[0].id, values: { address, token } }),
    logDecision(request_id, status, decided_by) {
      const decision = { id: 'd', request_id, status, decided_by, reason: '', decided_at: new Date() };
      appendFileSync(log, `${JSON.stringify({ event: 'decision', decision })}\n`);
    },
  };
}

/** Answers as `codetether serve` does. The peer suite runs the real one. */
async function startServer(logDecision) {
  const state = { isDown: false, port: 0, address: '' };
  const server = createServer(async (request, response) => {
    if (state.isDown) return void request.socket.destroy();
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end();
    const { decision, actor } = await json(request);
    if (!decision) return void response.writeHead(400).end('decision must be approve or deny');
    logDecision(request.url.split('/').at(-2), decision, actor);
    response.end('{"live_decision_delivered":true}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return Object.assign(state, { port, address: `127.0.0.1:${port}` });
}

test('open requests are listed with their calls, and decided ones are not', async () => {
  const { pending } = await asking();
  const calls = [{ name: 'bash', arguments: { command: 'echo ran >> count.txt' } }];
  expect(await pending()).toMatchObject([
    { sessionTitle: 'Returned unapproved', calls, choices: ['approve', 'reject'] },
    { sessionTitle: 'Count once', checkpointId: expect.any(String), calls, choices: ['approve', 'reject'] },
  ]);
});

describe('a call that has returned', () => {
  test('is decided by one line in the log, and applied once the agent repeats it', async () => {
    const { data, returned, decide, appended, sync, stateOf } = await asking();
    expect(await decide(returned)).toMatchObject({ state: 'delivered' });
    expect(JSON.parse(appended()).decision).toMatchObject({ request_id: RETURNED, status: 'approved' });

    const [{ session: retried }] = sessionFiles(data, 'Approved and retried');
    const retry = retried.messages.slice(4);
    retry[1].content[0].arguments = JSON.stringify({
      command: 'echo ran >> count.txt',
      approval_id: RETURNED,
    });
    editJson(sessionFiles(data, 'Returned unapproved')[0].path, ({ messages }) => messages.push(...retry));
    await sync();
    expect(await stateOf(returned)).toBe('applied');
  });

  test('is rejected with its reason', async () => {
    const { returned, decide, appended } = await asking();
    await decide(returned, 'reject', 'Not "now".\nLater.');
    expect(JSON.parse(appended()).decision).toMatchObject({ status: 'denied', reason: 'Not "now".\nLater.' });
  });

  test('carries a warning only if its arguments do not match the request’s hash', async () => {
    const { data, returned, sync, pending } = await asking();
    const [{ path }] = sessionFiles(data, 'Returned unapproved');
    editJson(path, ({ metadata }) => (metadata.model = 'glm5/glm-5-fp8'));
    writeFileSync(path, readFileSync(path, 'utf8').replace('echo ran', 'echo other'));
    await sync();
    expect(returned.guidance.warning).toBeUndefined();
    expect((await pending())[0].guidance.warning).toContain('could not be checked');
  });

  test('is not decided twice', async () => {
    const { returned, decide, logDecision, appended, stateOf } = await asking();
    logDecision(RETURNED, 'denied', 'cli');
    await expect(decide(returned)).rejects.toThrow('denied by cli');
    expect(await stateOf(returned)).toBe('resolved-elsewhere');
    expect(appended()).not.toContain('approved');
  });

  test.each([
    ['{"event":"req', 'unfinished'],
    ['not json\n', 'damaged'],
  ])('is not appended after %j', async (tail, cause) => {
    const { log, returned, decide, appended } = await asking();
    appendFileSync(log, tail);
    expect(await decide(returned)).toMatchObject({ state: 'failed', detail: expect.stringContaining(cause) });
    expect(appended()).toBe(tail);
  });
});

test.each([
  ['allow', 'Returned unapproved', 'the call that was hashed', '', '', true],
  ['allow', 'Returned unapproved', 'another call', 'echo ran >> count.txt', 'ls', false],
  ['deny', 'Returned unapproved', 'another call', 'echo ran >> count.txt', 'ls', true],
  ['allow', 'Returned unapproved', 'a patch', '"bash"', '"apply_patch"', false],
  ['allow', 'Count once', 'a command', '', '', true],
  ['allow', 'Count once', 'a patch', '"bash"', '"apply_patch"', false],
  ['allow', 'Count once', 'a patch by its other name', '"bash"', '"patch"', false],
  ['deny', 'Count once', 'a patch', '"bash"', '"apply_patch"', true],
] as const)('whether a rule to %s decides "%s" for %s', async (effect, title, _what, from, to, decides) => {
  const data = copyFixture('codetether/approvals');
  const log = join(data, 'approvals', 'approvals.jsonl');
  const [{ path }] = sessionFiles(data, 'Returned unapproved');
  for (const file of [log, path, join(data, 'threads', `${WAITING_SESSION}.jsonl`)])
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(from, to));
  const requests = readFileSync(log, 'utf8');
  writeFileSync(log, '');
  const { engine, sync } = await addStore(data);
  await engine.call('rules.save', {
    rule: {
      effect,
      tool: to.includes('patch') ? JSON.parse(to) : 'bash',
      conditions: [],
      scope: { type: 'everything' },
    },
  });
  writeFileSync(log, requests.replaceAll(/(?<="requested_at":")\d{4}/g, '2999'));
  await sync();
  const rows = await allRows(engine, 'approvals.list', {});
  expect(rows.find(({ sessionTitle }) => sessionTitle === title).state !== 'pending').toBe(decides);
});

describe('a waiting agent', () => {
  test('is never answered through the log, and the decision is retried through the server', async () => {
    const { data, engine, waiting, decide, appended, pair, logDecision, sync, stateOf } = await asking();
    expect(await decide(waiting)).toMatchObject({ state: 'failed', detail: expect.stringContaining('Pair') });
    const server = await startServer(logDecision);
    await pair(server.address);
    server.isDown = true;
    const retry = () => engine.call('approvals.retry', { id: waiting.id });
    expect(await retry()).toMatchObject({
      state: 'failed',
      detail: expect.stringContaining('did not answer'),
    });
    expect(appended()).toBe('');

    server.isDown = false;
    expect(await retry()).toMatchObject({ state: 'delivered' });
    expect(JSON.parse(appended()).decision).toMatchObject({ request_id: WAITING, status: 'approved' });
    const done = { kind: 'tool.completed', timestamp_ms: Date.now(), payload: { tool_call_id: 'call_0004' } };
    appendFileSync(join(data, 'threads', `${WAITING_SESSION}.jsonl`), `${JSON.stringify(done)}\n`);
    await sync();
    expect(await stateOf(waiting)).toBe('applied');
  });

  test('in a terminal is shown with the command to type there, and cannot be decided here', async () => {
    const { engine, log, pending, decide, logDecision, stateOf } = await asking();
    await engine.watch();
    const request = { id: 'in-terminal', tool: 'bash', action: 'execute', resource: 'bash:00', reason: '' };
    appendFileSync(
      log,
      `${JSON.stringify({ event: 'request', request: { ...request, requested_at: new Date() } })}\n`,
    );
    await expect.poll(pending).toHaveLength(3);
    const stray = (await pending()).find(({ choices }) => choices.length === 0);
    await expect(decide(stray)).rejects.toThrow('/approve in-terminal');
    logDecision('in-terminal', 'approved', 'tui');
    await expect.poll(() => stateOf(stray)).toBe('resolved-elsewhere');
  });
});

test('pairing takes only a loopback address and a token that works, and decides nothing', async () => {
  const { engine, pair, logDecision, appended } = await asking();
  const { address, port } = await startServer(logDecision);
  await expect(pair(address, 'wrong')).rejects.toThrow('refused the token');
  await expect(pair(`0.0.0.0:${port}`)).rejects.toThrow('on this machine');
  expect((await pair(address)).pairing.paired).toBe(true);
  expect(JSON.stringify(await engine.call('stores.list', {}))).not.toContain(TOKEN);
  expect(appended()).toBe('');
});
