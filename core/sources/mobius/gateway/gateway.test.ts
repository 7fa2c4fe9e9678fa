import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { recordedDatabase } from '#testing/mobius-database.ts';
import { configuredAddress, parseAddress } from './address.ts';
import { encodeFrame, framesOf } from './connection.ts';

const [VERSION, CODE, TOKEN] = [61, 'one-time', 'secret-token'];

/** A stand-in for the gateway of a waiting chat. `agent` plays what happens once a decision is accepted. */
async function waitingChat(agent = (_db, _submission) => {}) {
  const db = recordedDatabase();
  const submitted = [];
  function answer(frame) {
    if (frame.version !== VERSION) return { type: 'error', code: 'protocol_version' };
    if (frame.code === CODE) return { type: 'paired', token: TOKEN };
    if (frame.token === TOKEN) return { type: 'authenticated' };
    if (frame.type === 'open_session') return { type: 'session_opened', request_id: frame.request_id };
    if (frame.type !== 'submit') return { type: 'error', code: 'unauthorized' };
    submitted.push(frame.submission.op);
    agent(db, frame.submission);
    return { type: 'accepted', request_id: frame.submission.id };
  }
  const server = createServer(async (socket) => {
    try {
      for await (const frame of framesOf(socket)) {
        // An older gateway hangs up on a greeting of the newer shape.
        if (frame.client) return void socket.destroy();
        socket.write(encodeFrame({ version: VERSION, ...answer(frame) }));
      }
    } catch {
      socket.destroy();
    }
  });
  onTestFinished(() => void server.close());
  async function listen() {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    writeFileSync(
      join(dirname(db.path), 'gateway.toml'),
      `listen = "127.0.0.1:${server.address().port}"\r\n`,
    );
  }
  await listen();

  const store = await db.add();
  const { engine } = store;
  const [approval] = await store.approvals();
  return {
    ...store,
    db,
    approval,
    submitted,
    listen,
    stop: () => once(server.close(), 'close'),
    pair: (code = CODE) => engine.call('stores.pair', { id: store.report.stores[0].id, values: { code } }),
    decide: (decision) => engine.call('approvals.decide', { id: approval.id, decision }),
    retry: () => engine.call('approvals.retry', { id: approval.id }),
  };
}

const callId = (db) => db.checkpoint().pending_approval.approval_call_ids[0];
const takes = (db) =>
  db.save({ pending_approval: { ...db.checkpoint().pending_approval, decision_received: true } });
function runs(db) {
  takes(db);
  db.emit({ type: 'tool_call_begin', call_id: callId(db) });
}
const endsWith = (output) => (db) => {
  const result = { type: 'function_call_output', call_id: callId(db), output, _mobius_is_error: true };
  db.save({ pending_approval: null, pending_tools: [] }, [result]);
  db.emit({ type: 'tool_call_end', call_id: result.call_id });
};
const [APPROVE, ABORT, REJECT] = [{ type: 'approve' }, { type: 'abort' }, { type: 'reject', reason: 'No' }];
const aborts = endsWith('execution interrupted; result unknown: approval aborted');

test('the request lists the calls that wait, and says what else is in their batch', async () => {
  const { approval } = await waitingChat();
  expect(approval).toMatchObject({ together: true, calls: [{ name: 'bash' }, { name: 'apply_patch' }] });
  expect(approval.choices).toEqual(['approve', 'approve-for-session', 'reject', 'abort']);
  expect(approval.guidance.text).toContain('read_file, which runs even if you reject');
});

test.each([
  [APPROVE, 'approved', runs],
  [{ type: 'approve-for-session' }, 'approved_for_session', runs],
  [REJECT, { denied: { rejection: 'No' } }, endsWith('tool denied: No')],
  [ABORT, 'abort', aborts],
  [ABORT, 'abort', endsWith('tool denied: approval aborted')],
])('%j is sent as %j, and applied', async (decision, sent, agent) => {
  const chat = await waitingChat(agent);
  const id = chat.db.checkpoint().pending_approval.request_id;
  await chat.pair();
  expect(await chat.decide(decision)).toMatchObject({ state: 'applied' });
  expect(chat.submitted).toEqual([{ type: 'exec_approval', id, decision: sent }]);
});

describe('a decision is applied only if mobius used it', () => {
  test.each([
    ['an approval, when another client rejected', APPROVE, endsWith('tool denied: No'), 'resolved-elsewhere'],
    ['an approval, when another aborted', APPROVE, aborts, 'resolved-elsewhere'],
    ['a rejection, when another approved', REJECT, runs, 'resolved-elsewhere'],
    [
      'a rejection, when another gave its own reason',
      REJECT,
      endsWith('tool denied: Not now'),
      'resolved-elsewhere',
    ],
    ['an approval that is taken, and has not run', APPROVE, takes, 'delivered'],
    [
      'an approval lost in a restart',
      APPROVE,
      endsWith('execution interrupted; result unknown after restart'),
      'abandoned',
    ],
  ])('%s', async (_name, decision, agent, state) => {
    const chat = await waitingChat(agent);
    await chat.pair();
    expect(await chat.decide(decision)).toMatchObject({ state });
  });

  test('an approval that came second to another', async () => {
    const chat = await waitingChat((db, { id }) => {
      runs(db);
      db.emit({ type: 'warning', message: 'approval response targeted a stale request' }, id);
    });
    await chat.pair();
    await expect(chat.decide(APPROVE)).rejects.toThrow(/another client answered first/);
    expect(await chat.approvals()).toMatchObject([{ state: 'resolved-elsewhere' }]);
  });

  test('a later call with the same id says nothing of a rejected one', async () => {
    const chat = await waitingChat((db) => {
      const id = callId(db);
      endsWith('tool denied: No')(db);
      db.emit({ type: 'tool_call_begin', call_id: id });
    });
    await chat.pair();
    expect(await chat.decide(REJECT)).toMatchObject({ state: 'applied' });
  });

  test('nothing is sent once the calls differ from those shown', async () => {
    const chat = await waitingChat(runs);
    await chat.pair();
    chat.db.setText(chat.db.row().latest_checkpoint_json.replaceAll('wc -l', 'rm'));
    await expect(chat.decide(APPROVE)).rejects.toThrow(/no longer waiting/);
    expect(chat.submitted).toEqual([]);
  });
});

test('without pairing or a gateway the decision fails, writes nothing, and can be retried', async () => {
  const chat = await waitingChat(runs);
  const before = readFileSync(chat.db.path);
  expect(await chat.decide(APPROVE)).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining('not paired'),
  });
  await chat.pair();
  await chat.stop();
  const { state, detail } = await chat.retry();
  expect([state, detail]).toEqual(['failed', expect.stringContaining('No mobius gateway is listening')]);
  expect(readFileSync(chat.db.path).equals(before)).toBe(true);
  await chat.listen();
  expect(await chat.retry()).toMatchObject({ state: 'applied' });
});

test('a wrong code is refused, and the token is in no result', async () => {
  const chat = await waitingChat();
  await expect(chat.pair('stale')).rejects.toThrow(/did not accept this code/);
  const results = [await chat.pair(), await chat.engine.call('stores.list', {})];
  expect(JSON.stringify(results)).not.toContain(TOKEN);
});

test('only a loopback address without TLS is taken', () => {
  expect(parseAddress(' tcp://localhost:8741/ ')).toEqual({ host: '127.0.0.1', port: 8741 });
  expect(parseAddress('[::1]:1')).toEqual({ host: '::1', port: 1 });
  expect(() => parseAddress('gateway.example:8741')).toThrow(/not a loopback address/);
  expect(() => parseAddress('127.0.0.1')).toThrow(/not a gateway address/);
  const path = join(dirname(recordedDatabase().path), 'gateway.toml');
  writeFileSync(path, 'listen = "127.0.0.1:8741"\n[tls]\n');
  expect(() => configuredAddress(path)).toThrow(/TLS/);
});
