import { expect, test } from 'vitest';
import { Library } from '#core/library/library.ts';
import { StepbackError } from '#shared/errors.ts';
import { line, scriptedEngine } from '#testing/scripted-source.ts';

const ref = { nativeId: 'run' };
const approve = { type: 'approve' };
const mail = { name: 'mail', arguments: { to: 'a@example.com' }, choices: ['approve', 'edit', 'reject'] };
const remove = { name: 'remove', arguments: { path: 'a' }, choices: ['approve', 'reject'] };
const request = (more = {}) => ({ key: 'q', checkpoint: 'c0', at: 1, calls: [mail], address: null, ...more });

/** An agent whose channel holds one answer until a test says that the agent has used it. */
async function waiting(more = {}, { retracts = true } = {}) {
  const agent = { held: null, used: false, fault: null, deliveries: 0 };
  const scripted = await scriptedEngine({
    approvals: {
      async deliver({ answer }) {
        if (agent.fault) throw agent.fault;
        agent.deliveries++;
        agent.held = answer;
        return {};
      },
      confirm: async () => ({ state: agent.used ? 'applied' : agent.held ? 'delivered' : 'absent' }),
      ...(retracts && { retract: async () => void (agent.held = null) }),
    },
  });
  const { engine, feed } = scripted;
  await feed({ ref, checkpoints: line(2), requests: [request(more)] });
  const [{ id }] = (await engine.call('approvals.list', { sessionId: 'run' })).rows;
  const decide = (decision, call?) => engine.call('approvals.decide', { id, decision, call });
  const get = () => engine.call('approvals.get', { id });
  return { ...scripted, agent, id, decide, get };
}

test('an approval goes from pending to applied, with an audit row for each step', async () => {
  const { engine, feed, agent, id, decide, get } = await waiting();
  expect(await engine.call('sessions.get', { id: 'run' })).toMatchObject({
    status: 'waiting',
    pendingCount: 1,
    focus: { position: 0 },
  });

  expect((await decide(approve)).state).toBe('delivered');
  expect(agent.held).toEqual({ type: 'decisions', decisions: [approve] });
  agent.used = true;
  await feed({ ref, requests: [] });

  expect(await get()).toMatchObject({ state: 'applied', withdrawable: false });
  expect(
    (await engine.call('approvals.audit', { id })).map(({ state, actor }) => `${state} by ${actor}`),
  ).toEqual(['pending by sync', 'decided by test', 'delivered by test', 'applied by sync']);
  await expect(engine.call('approvals.withdraw', { id })).rejects.toThrow('has used the answer');
});

test('a batch stays pending until every call is decided, and a decided call stays decided', async () => {
  const { agent, decide } = await waiting({ calls: [mail, remove] });
  expect(await decide({ type: 'reject', reason: 'no' }, 2)).toMatchObject({
    state: 'pending',
    withdrawable: true,
  });
  expect(agent.deliveries).toBe(0);
  await expect(decide(approve, 2)).rejects.toMatchObject({ code: 'conflict' });
  await decide(approve);
  expect(agent.held.decisions).toEqual([approve, { type: 'reject', reason: 'no' }]);
});

test.each([
  [{ calls: [mail, remove] }, { type: 'edit', arguments: {} }, 2, 'does not accept "edit" for remove'],
  [{ calls: [mail, remove] }, { type: 'edit', arguments: {} }, undefined, 'which of the 2 calls'],
  [{ calls: [mail, remove], together: true }, approve, 1, 'one decision for all'],
  [{}, { type: 'edit', arguments: 'text' }, 1, 'must be a JSON object'],
  [{}, approve, 2, 'There is no call 2'],
  [{ freeForm: true }, approve, undefined, 'free-form'],
  [{ snapshot: true }, approve, undefined, 'only a record'],
  [
    { calls: [{ ...mail, choices: [] }], guidance: { text: 'Use the terminal.' } },
    approve,
    undefined,
    'Use the terminal.',
  ],
])(
  'a decision that the agent would not take is refused and not kept (%#)',
  async (more, decision, call, message) => {
    const { agent, decide, get } = await waiting(more);
    await expect(decide(decision, call)).rejects.toThrow(message);
    expect(await get()).toMatchObject({ state: 'pending', withdrawable: false });
    expect(agent.deliveries).toBe(0);
  },
);

test('a snapshot is shown with its session and is not in the inbox', async () => {
  const { engine } = await waiting({ snapshot: true });
  expect((await engine.call('approvals.list', {})).total).toBe(0);
  expect((await engine.call('sessions.get', { id: 'run' })).pendingCount).toBe(0);
});

test('a free-form answer keeps its exact value', async () => {
  const { engine, agent, id } = await waiting({ calls: [], freeForm: true, question: 'How many?' });
  await engine.call('approvals.answer', {
    id,
    value: { count: JSON.rawJSON('9007199254740993'), ratio: JSON.rawJSON('2.0') },
  });
  expect(JSON.stringify(agent.held.value)).toBe('{"count":9007199254740993,"ratio":2.0}');
});

test('of racing decisions the first wins, and only it is delivered', async () => {
  const { open, agent, id } = await waiting();
  const rivals = [approve, { type: 'reject' }, approve].map((decision) =>
    open().call('approvals.decide', { id, decision }),
  );
  expect((await Promise.allSettled(rivals)).map(({ status }) => status)).toEqual([
    'fulfilled',
    'rejected',
    'rejected',
  ]);
  expect(agent).toMatchObject({ deliveries: 1, held: { decisions: [approve] } });
});

test('changed arguments are a new approval, and the one that was shown is refused', async () => {
  const { engine, feed, agent, decide } = await waiting();
  await feed({ ref, requests: [request({ calls: [{ ...mail, arguments: { to: 'b@example.com' } }] })] });
  await expect(decide(approve)).rejects.toMatchObject({ code: 'conflict' });
  expect(agent.deliveries).toBe(0);
  expect((await engine.call('approvals.list', { states: ['pending'] })).rows).toMatchObject([
    { calls: [{ arguments: { to: 'b@example.com' } }] },
  ]);
});

test('a failed delivery keeps the decision and its reason, and can be retried', async () => {
  const { engine, agent, id, decide } = await waiting();
  agent.fault = new Error('Nobody listens.');
  expect(await decide(approve)).toMatchObject({
    state: 'failed',
    detail: 'Nobody listens.',
    calls: [{ decision: approve }],
  });
  agent.fault = null;
  expect(await engine.call('approvals.retry', { id })).toMatchObject({ state: 'delivered', detail: null });
});

test('an answer that never got through is not credited when the agent goes on', async () => {
  const { feed, agent, decide, get } = await waiting();
  agent.fault = new Error('Nobody listens.');
  await decide(approve);
  agent.used = true;
  await feed({ ref, requests: [] });
  expect((await get()).state).toBe('resolved-elsewhere');
});

test('a question that the store no longer asks is refused at delivery', async () => {
  const { agent, decide, get } = await waiting();
  agent.fault = new StepbackError('conflict', 'The run has moved on.');
  await expect(decide(approve)).rejects.toThrow('The run has moved on.');
  expect((await get()).state).toBe('resolved-elsewhere');
});

test('an unused answer can be withdrawn and given anew', async () => {
  const { engine, agent, id, decide } = await waiting();
  await decide(approve);
  expect(await engine.call('approvals.withdraw', { id })).toMatchObject({
    state: 'pending',
    answer: null,
    calls: [{ decision: null }],
  });
  expect(agent.held).toBeNull();
  await expect(engine.call('approvals.withdraw', { id })).rejects.toThrow('has not been decided');
  await decide({ type: 'reject' });
  expect(agent.held.decisions).toEqual([{ type: 'reject' }]);
});

test('an answer cannot be withdrawn from a channel that cannot take it back', async () => {
  const { engine, id, decide } = await waiting({}, { retracts: false });
  expect((await decide(approve)).withdrawable).toBe(false);
  await expect(engine.call('approvals.withdraw', { id })).rejects.toThrow('cannot be taken back');
});

test.each([
  ['before', false, 'failed'],
  ['after', true, 'delivered'],
])(
  'a crash %s the delivery is settled from the channel, without sending again',
  async (_when, reached, state) => {
    const { engine, agent, libraryPath, get } = await waiting();
    const answer = { type: 'decisions', decisions: [approve] };
    const library = new Library(libraryPath);
    const deadProcess = 2 ** 30;
    library.approvals.run(
      `UPDATE approvals SET state = 'decided', answer = ?, deliverer = ?`,
      JSON.stringify(answer),
      deadProcess,
    );
    library.close();
    if (reached) agent.held = answer;

    await engine.call('stores.sync', {});
    expect((await get()).state).toBe(state);
    expect(agent.deliveries).toBe(0);
  },
);

test('an approval expires with its run, and is pending again if the run comes back', async () => {
  const { feed, get } = await waiting();
  await feed({ ref, missing: true });
  expect((await get()).state).toBe('expired');
  await feed({ ref, missing: false, requests: [request()] });
  expect((await get()).state).toBe('pending');
});

test('the audit cannot be edited or thinned', async () => {
  const { libraryPath } = await waiting();
  const library = new Library(libraryPath);
  expect(() => library.approvals.run(`UPDATE audit SET actor = 'other'`)).toThrow('append-only');
  expect(() => library.approvals.run('DELETE FROM audit')).toThrow('append-only');
  library.close();
});
