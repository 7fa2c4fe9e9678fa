import { expect, onTestFinished, test } from 'vitest';
import { Library } from '#core/library/library.ts';
import { scratchEngine } from '#testing/engine.ts';
import { say, scriptedEngine } from '#testing/scripted-source.ts';
import { ask, GiveUp } from './ask.ts';
import { hasViewer, untilNoViewer } from './viewers.ts';

const ref = { nativeId: 'run' };
const call = { name: 'Bash', arguments: { command: 'make' }, choices: ['approve', 'edit', 'reject'] };
const used = (callId) => ({ kind: 'tool-call', callId, name: 'Bash', arguments: call.arguments });
const result = (callId, outcome, at = Date.now()) => ({ kind: 'tool-result', callId, outcome, text: '', at });

async function setUp() {
  const { engine, feed, libraryPath } = await scriptedEngine();
  const library = new Library(libraryPath);
  onTestFinished(() => library.close());
  async function asking(more = {}) {
    const stop = new AbortController();
    const waiting = Promise.withResolvers();
    const question = { source: 'scripted', session: ref, call, ...more };
    const outcome = ask(library, question, {
      actor: 'hook',
      signal: stop.signal,
      onWaiting: waiting.resolve,
    });
    onTestFinished(async () => void (stop.abort(), await outcome));
    const id = await Promise.race([waiting.promise, outcome.then((each) => each.id)]);
    return { id, outcome, stop, now: () => engine.call('approvals.get', { id }) };
  }
  const step = (order, ...items) =>
    feed({
      ref,
      checkpoints: [
        {
          nativeId: `c${order}`,
          parent: order ? `c${order - 1}` : null,
          order,
          parts: [{ key: 'p', items }],
        },
      ],
    });
  return { engine, library, libraryPath, asking, step };
}

test('an answer that its asker has taken leaves the open part of the inbox', async () => {
  const { engine, asking } = await setUp();
  const [taken, waiting] = [await asking(), await asking()];
  await engine.call('approvals.decide', { id: taken.id, decision: { type: 'approve' } });
  expect(await engine.call('approvals.inbox', {})).toMatchObject({
    open: [{ id: waiting.id, finished: false, hasSession: false }],
    openCount: 1,
    finished: [{ id: taken.id, state: 'delivered', finished: true }],
  });
});

test('a decision reaches the asker once, and is followed to its result', async () => {
  const { engine, asking, step } = await setUp();
  await step(0, used('earlier'), result('earlier', 'ok', Date.now() - 1000));
  const { id, outcome, now } = await asking({ terminal: true });
  expect(await now()).toMatchObject({ state: 'pending', checkpointId: null, direct: true });

  await step(1, say('Building now.'), used('this'));
  expect(await now()).toMatchObject({ lastWords: 'Building now.', calls: [{ callId: 'this' }] });
  const decision = { type: 'edit', arguments: { command: 'make test' } };
  expect(await engine.call('approvals.decide', { id, decision })).toMatchObject({
    state: 'delivered',
    withdrawable: false,
  });
  expect((await outcome).decision).toEqual(decision);
  await expect(engine.call('approvals.decide', { id, decision })).rejects.toThrow('already been decided');
  await expect(engine.call('approvals.withdraw', { id })).rejects.toThrow('cannot be taken back');

  await step(2, result('this', 'ok'));
  const trail = await engine.call('approvals.audit', { id });
  expect(trail.map(({ state, actor }) => `${state} ${actor}`)).toEqual([
    'pending hook',
    'decided test',
    'delivered hook',
    'applied sync',
  ]);
});

test('a request for a run that is in no store is still shown', async () => {
  const { asking } = await setUp();
  const { now } = await asking({ title: 'Release', cwd: '/projects/a' });
  expect(await now()).toMatchObject({ source: 'scripted', sessionTitle: 'Release', project: '/projects/a' });
});

test('an answer in the terminal clears the request and releases the asker', async () => {
  const { asking, step } = await setUp();
  await step(0, used('a'), used('b'));
  const [first, second] = [await asking({ terminal: true }), await asking({ terminal: true })];
  await step(1, result('a', 'ok'));
  expect(await first.outcome).toMatchObject({ decision: null, detail: 'It was answered in the terminal.' });
  expect(await second.now()).toMatchObject({ state: 'pending', calls: [{ callId: 'b' }] });
});

test('a rejection that the terminal beat is not reported as applied', async () => {
  const { engine, asking, step } = await setUp();
  await step(0, used('a'));
  const { id, now } = await asking({ terminal: true });
  await engine.call('approvals.decide', { id, decision: { type: 'reject' } });
  await step(1, result('a', 'ok'));
  expect((await now()).state).toBe('resolved-elsewhere');
});

test('only a request with a terminal can be handed back', async () => {
  const { engine, asking } = await setUp();
  const [hook, gate] = [await asking({ terminal: true }), await asking()];
  await expect(engine.call('approvals.handBack', { id: gate.id })).rejects.toThrow('no terminal');
  expect((await engine.call('approvals.handBack', { id: hook.id })).state).toBe('resolved-elsewhere');
  expect((await hook.outcome).decision).toBeNull();
});

test.each([
  ['expired', new GiveUp('expired', 'Too late.')],
  ['abandoned', undefined],
])('an asker that stops leaves it %s, and it can no longer be approved', async (state, reason) => {
  const { engine, asking } = await setUp();
  const { id, outcome, stop, now } = await asking();
  stop.abort(reason);
  expect((await outcome).decision).toBeNull();
  await expect(engine.call('approvals.decide', { id, decision: { type: 'approve' } })).rejects.toThrow(id);
  expect((await now()).state).toBe(state);
});

test('a durable decision waits for the same call, is used once, and never passes to other arguments', async () => {
  const { engine, asking } = await setUp();
  async function approvedWhileAway() {
    const asked = await asking({ durable: true });
    asked.stop.abort();
    await asked.outcome;
    const approval = await engine.call('approvals.decide', { id: asked.id, decision: { type: 'approve' } });
    expect(approval).toMatchObject({ state: 'delivered', withdrawable: true });
    return asked;
  }
  const first = await approvedWhileAway();
  expect(await (await asking({ durable: true })).outcome).toMatchObject({
    id: first.id,
    decision: { type: 'approve' },
  });
  expect((await first.now()).state).toBe('applied');

  const second = await approvedWhileAway();
  expect(second.id).not.toBe(first.id);
  const changed = await asking({ durable: true, call: { ...call, arguments: { command: 'make clean' } } });
  expect([(await second.now()).state, (await changed.now()).state]).toEqual(['expired', 'pending']);
});

test('a durable decision is kept for the folder that it was asked in', async () => {
  const { engine, asking } = await setUp();
  const first = await asking({ durable: true, cwd: '/work/a' });
  first.stop.abort();
  await first.outcome;
  await engine.call('approvals.decide', { id: first.id, decision: { type: 'approve' } });
  for (const cwd of ['/work/b', undefined])
    expect((await (await asking({ durable: true, cwd })).now()).state).toBe('pending');
  expect(await (await asking({ durable: true, cwd: '/work/a' })).outcome).toMatchObject({
    id: first.id,
    decision: { type: 'approve' },
  });
});

test('a form takes one answer for each question, and no rule answers it', async () => {
  const { engine, asking } = await setUp();
  await engine.call('rules.save', {
    rule: { effect: 'deny', tool: '*', conditions: [], scope: { type: 'everything' } },
  });
  expect((await (await asking()).outcome).decision.type).toBe('reject');

  const form = {
    type: 'questions',
    questions: [{ question: 'Which?', multiple: false, options: [{ label: 'A' }] }],
  };
  const { id, outcome } = await asking({ call: { ...call, form, choices: ['choose', 'reject'] } });
  const choose = (answers) => engine.call('approvals.decide', { id, decision: { type: 'choose', answers } });
  await expect(choose([])).rejects.toThrow('each of the 1 question');
  await expect(choose([['A', 'B']])).rejects.toThrow('takes one answer');
  await choose([['A']]);
  expect((await outcome).decision.answers).toEqual([['A']]);
});

test('the library is attended until its last window closes', async () => {
  const { engine, library, libraryPath } = await setUp();
  await engine.watch();
  expect(await hasViewer(library)).toBe(false);
  const windows = [1, 2].map(() => scratchEngine({ libraryPath, attended: true }));
  await Promise.all(windows.map((window) => window.watch()));
  let left = false;
  const unattended = untilNoViewer(library, new AbortController().signal).then(() => (left = true));
  await windows[0].close();
  expect([await hasViewer(library), left]).toEqual([true, false]);
  await windows[1].close();
  await unattended;
  expect(await hasViewer(library)).toBe(false);
});

test('deleting the session releases its asker with no decision', async () => {
  const { engine, asking, step } = await setUp();
  await step(0, used('a'));
  const { outcome } = await asking();
  await engine.call('sessions.delete', { ids: ['run'] });
  expect(await outcome).toMatchObject({ decision: null, detail: 'Its session was deleted.' });
});
