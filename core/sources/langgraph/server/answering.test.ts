import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { LANGUAGES, replayingServer } from '#testing/langgraph-server.ts';

const isStart = ({ route }) => /^POST .*\/runs$/.test(route);

async function person(server) {
  const { call } = scratchEngine();
  await call('stores.add', { paths: [server.url] });
  const [{ id }] = (await call('approvals.list', {})).rows;
  return {
    call,
    id,
    decide: (type) => call('approvals.decide', { id, decision: { type } }),
    retry: () => call('approvals.retry', { id }),
    approval: async () => (await call('stores.sync', {}), call('approvals.get', { id })),
  };
}

describe.each(LANGUAGES)('%s', (language) => {
  async function waiting(names?) {
    const server = await replayingServer(language, names);
    return { server, ...(await person(server)) };
  }

  test('a decision is a run from the head, keyed by its interrupt, and cannot be withdrawn', async () => {
    const { server, call, id, decide, approval } = await waiting();
    const { states, runs } = server.threads.get(server.idOf());
    runs[0].kwargs.context = { user: 'dana' };
    expect(await decide('reject')).toMatchObject({ state: 'delivered', withdrawable: false });
    expect(server.started()).toEqual([
      {
        assistant_id: states[0].metadata.assistant_id,
        command: { resume: { [states[0].tasks[0].interrupts[0].id]: { decisions: [{ type: 'reject' }] } } },
        context: { user: 'dana' },
        metadata: { stepback_decision: expect.any(String) },
        multitask_strategy: 'reject',
        strict_resume: true,
      },
    ]);
    await expect(call('approvals.withdraw', { id })).rejects.toThrow('already continued');
    expect((await approval()).state).toBe('delivered');
    server.finish();
    expect((await approval()).state).toBe('applied');
  });

  test('a decision whose reply is lost is found, and not sent again', async () => {
    const { server, decide, retry, approval } = await waiting();
    let isDown = false;
    server.intercept = (request) => {
      if (isStart(request)) isDown = Boolean(request.serve());
      return isDown && request.response.destroy();
    };
    expect((await decide('approve')).state).toBe('failed');
    server.intercept = null;
    expect((await retry()).state).toBe('delivered');
    server.finish();
    expect((await approval()).state).toBe('applied');
    expect(server.started()).toHaveLength(1);
  });

  test('a rejection after an approval that did arrive is not sent, and says so', async () => {
    const { server, decide } = await waiting();
    server.intercept = (request) =>
      (isStart(request) ? request.serve() : server.started().length > 0) && request.response.destroy();
    await decide('approve');
    server.intercept = null;
    server.finish();
    await expect(decide('reject')).rejects.toThrow('has used the answer');
    expect(server.started()).toHaveLength(1);
  });

  test('a decision that did not arrive waits for a retry', async () => {
    const { server, decide, retry, approval } = await waiting();
    server.intercept = (request) => isStart(request) && request.response.writeHead(500).end();
    expect((await decide('approve')).state).toBe('failed');
    server.intercept = null;
    expect((await approval()).state).toBe('failed');
    expect(server.started()).toHaveLength(1);
    expect((await retry()).state).toBe('delivered');
  });

  test('a proxy that finds no server does not end the approval', async () => {
    const { server, decide, retry } = await waiting();
    server.intercept = ({ response }) => response.writeHead(404).end();
    expect((await decide('approve')).state).toBe('failed');
    server.intercept = null;
    expect((await retry()).state).toBe('delivered');
  });

  test('of two people, the second waits for the first run and then sends nothing', async () => {
    const { server, decide } = await waiting();
    const other = await person(server);
    await decide('reject');
    server.intercept = ({ route }) => void (route.includes('/runs?') && setImmediate(server.finish));
    await expect(other.decide('approve')).rejects.toThrow('no longer asks');
    expect(server.started()).toHaveLength(1);
  });

  test('a run that gets in first makes the server refuse ours', async () => {
    const { server, decide } = await waiting();
    server.intercept = (request) => {
      if (isStart(request))
        server.threads
          .get(server.idOf())
          .runs.push({ ...request.body, run_id: 'a', status: 'pending', created_at: '' });
      else if (server.started().length > 0) server.finish();
    };
    await expect(decide('approve')).rejects.toThrow('no longer asks');
    expect(server.started()).toHaveLength(1);
  });

  test('a rejection is not sent while the server may hold an approval', async () => {
    const { server, decide, retry, approval } = await waiting();
    await decide('approve');
    const { thread, runs } = server.threads.get(server.idOf());
    runs.at(-1).status = 'timeout';
    Object.assign(thread, { status: 'error' });
    expect(await approval()).toMatchObject({ state: 'failed', detail: expect.stringContaining('"timeout"') });
    expect(await decide('reject')).toMatchObject({
      state: 'failed',
      detail: expect.stringContaining('nothing was sent'),
    });
    expect((await retry()).state).toBe('failed');
    expect(server.started()).toHaveLength(1);
    expect((await decide('approve')).state).toBe('delivered');
  });

  test('an answer that the node throws on fails, with the error', async () => {
    const { server, call, id, approval } = await waiting(['strict']);
    await call('approvals.answer', { id, value: 'three' });
    server.finish();
    expect(await approval()).toMatchObject({
      state: 'failed',
      detail: expect.stringContaining('Not a number.'),
    });
  });

  test('a reply is a run with one message, and none is sent while a question waits', async () => {
    const { server, call } = await waiting();
    const sessionId = server.idOf();
    const reply = () => call('resume.reply', { sessionId, text: 'And now?' });
    await expect(reply()).rejects.toThrow('waits for an answer');
    server.finish();
    expect(await reply()).toMatchObject({ state: 'running', prompt: 'And now?' });
    expect(server.started()).toMatchObject([
      { input: { messages: [{ role: 'user', content: 'And now?' }] } },
    ]);
    server.finish('subgraph', 'timeout');
    await expect
      .poll(async () => (await call('resume.get', { sessionId })).run)
      .toMatchObject({ exitCode: 1, output: 'The run ended as "timeout".' });
  });

  test('a thread that holds a failed answer is not continued', async () => {
    const { server, call } = await waiting(['strict']);
    server.finish();
    await expect(call('resume.reply', { sessionId: server.idOf(), text: 'Continue' })).rejects.toThrow(
      'stands at a question',
    );
    expect(server.started()).toEqual([]);
  });

  test('a fork that cannot be given its head is deleted', async () => {
    const { server, call } = await waiting(['parallel']);
    const { thread } = server.threads.get(server.idOf());
    server.intercept = ({ route, response }) =>
      route.endsWith('/copy') && response.end(JSON.stringify({ ...thread, thread_id: 'copy' }));
    const { head } = await call('sessions.get', { id: server.idOf() });
    await expect(call('forks.create', { checkpointId: head.id })).rejects.toThrow('HTTP 404');
    expect(server.requests.at(-1).route).toBe('DELETE /threads/copy');
  });
});

describe('a value that was masked as the credential', () => {
  async function masked(change) {
    const server = await replayingServer('python');
    change(server.threads.get(server.idOf()));
    const { call } = scratchEngine();
    await call('stores.add', { paths: [server.url], credential: 'development' });
    return { server, call, approval: (await call('approvals.list', {})).rows[0] };
  }

  function askToDeploy({ states }) {
    for (const interrupt of states.flatMap(({ tasks }) => tasks).flatMap(({ interrupts }) => interrupts))
      interrupt.value = {
        action_request: { action: 'deploy', args: { env: 'development' } },
        config: { allow_accept: true },
      };
  }

  test.each([
    ['the arguments of a call', askToDeploy],
    ['the context of a run', ({ runs }) => (runs[0].kwargs.context = { env: 'development' })],
  ])('is not sent back as %s', async (_name, change) => {
    const { server, call, approval } = await masked(change);
    const decided = await call('approvals.decide', { id: approval.id, decision: { type: 'approve' } });
    expect(decided.state).toBe('failed');
    expect(JSON.stringify(decided)).toContain('in place of its credential');
    expect(JSON.stringify(decided)).not.toContain('development');
    expect(server.started()).toEqual([]);
  });

  test('is not given to a fork', async () => {
    const { server, call, approval } = await masked(({ states }) => {
      for (const { values } of states) values.env = 'development';
    });
    server.intercept = ({ route, response }) =>
      route === 'POST /threads' &&
      response.end(JSON.stringify({ ...server.threads.get(server.idOf()).thread, thread_id: randomUUID() }));
    const { rows } = await call('checkpoints.list', { sessionId: approval.sessionId });
    const checkpointId = rows.findLast(({ namespace }) => !namespace).id;
    await expect(call('forks.create', { checkpointId })).rejects.toThrow('in place of its credential');
    expect(JSON.stringify(server.requests)).not.toContain('***');
  });
});
