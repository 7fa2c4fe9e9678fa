import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NO_TOKENS } from '#shared/model/usage.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allRows } from '#testing/library-contents.ts';
import { copyFixture, FIXTURES } from '#testing/scratch.ts';

// Each expected.json is what the library that wrote the store says of it.
const SAMPLES = ['js', 'js-1.0', 'py', 'py-delta'];

async function threadsOf(sample: string) {
  const expected = JSON.parse(readFileSync(join(FIXTURES, 'langgraph', `${sample}.expected.json`), 'utf8'));
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [copyFixture(`langgraph/${sample}.sqlite`)] });
  const sessions = await allRows(engine, 'sessions.list', { subagents: true });
  expect(sessions.map(({ nativeId }) => nativeId).sort()).toEqual(Object.keys(expected.threads).sort());
  expect(sessions).toHaveLength(expected.thread_count);
  const threads = [];
  for (const session of sessions) {
    const checkpoints = await allRows(engine, 'checkpoints.list', { sessionId: session.id });
    threads.push({ name: session.nativeId, session, checkpoints, truth: expected.threads[session.nativeId] });
  }
  return { engine, threads };
}

const unordered = (values: unknown[]) => values.map((value) => JSON.stringify(value)).sort();

test.each(SAMPLES)('%s: checkpoints in every namespace, and tokens', async (sample) => {
  const { engine, threads } = await threadsOf(sample);
  for (const { name, session, checkpoints, truth } of threads) {
    const counts = [...Map.groupBy(checkpoints, ({ namespace }) => namespace)].map(([key, all]) => [
      key,
      all.length,
    ]);
    expect.soft(Object.fromEntries(counts), name).toEqual(truth.checkpoints_by_namespace);
    expect.soft(session.checkpointCount, name).toBe(checkpoints.length);

    const { calls, ...tokens } = truth.tokens_stored_anywhere;
    const usage = session.usage ?? NO_TOKENS;
    expect.soft(session.usage === null, name).toBe(calls === 0);
    expect.soft(tokens, name).toEqual({
      input: usage.input + usage.cacheRead + usage.cacheWrite,
      output: usage.output,
      cache_read: usage.cacheRead,
      cache_creation: usage.cacheWrite,
      reasoning: usage.reasoning,
    });
  }
  const responses = threads.reduce((sum, { truth }) => sum + truth.tokens_stored_anywhere.calls, 0);
  expect((await engine.call('usage.report', {})).responses).toBe(responses);
});

test.each(SAMPLES)('%s: pending calls and questions', async (sample) => {
  const { engine, threads } = await threadsOf(sample);
  for (const { name, session, truth } of threads) {
    const pending = await allRows(engine, 'approvals.list', { sessionId: session.id, states: ['pending'] });
    const calls = pending.flatMap((approval) => approval.calls);
    expect.soft(pending, name).toHaveLength(truth.pending_interrupts.length);
    expect
      .soft(unordered(calls.map((call) => ({ name: call.name, args: call.arguments }))), name)
      .toEqual(unordered(truth.pending_tool_calls));
    for (const { question } of pending.filter(({ choices }) => choices.includes('answer')))
      expect.soft(truth.pending_interrupts.map(({ value }) => value)).toContainEqual(question);
  }
});

test.each(SAMPLES)('%s: the tree, next nodes and conversation at every root step', async (sample) => {
  const { engine, threads } = await threadsOf(sample);
  for (const { name, session, checkpoints, truth } of threads) {
    const history = [];
    for (const { id, nativeId, parentId, step, next, namespace } of checkpoints.toReversed()) {
      if (namespace !== '') continue;
      const context = await allRows(engine, 'checkpoints.context', { id });
      history.push({
        id: nativeId,
        parent: checkpoints.find((parent) => parent.id === parentId)?.nativeId ?? null,
        step,
        task_names: next.toSorted(),
        message_count: new Set(context.map(({ key }) => key)).size,
      });
    }
    expect.soft(history, name).toEqual(
      truth.history.map(({ source: _source, ...step }) => ({
        ...step,
        task_names: step.task_names.sort(),
      })),
    );
    const { head } = await engine.call('sessions.get', { id: session.id });
    expect.soft(checkpoints[head.position].nativeId, name).toBe(truth.head_checkpoint_id);
  }
});

test.each(['js', 'js-1.0', 'py'])('%s: node names, statuses and errors', async (sample) => {
  const { engine, threads } = await threadsOf(sample);
  const { session, checkpoints } = threads.find(({ name }) => name === 'errored');
  expect(session.status).toBe('failed');
  expect(checkpoints.map(({ node }) => node)).toEqual([null, '__start__', 'reply']);
  expect(checkpoints[2].error).toMatch(/^upload: .*bucket name is missing/);

  const { notices } = await engine.call('sessions.get', { id: 'breakpoint' });
  expect(notices).toMatchObject([{ title: 'Stopped before tools' }]);
  for (const { name, truth, checkpoints: steps } of threads) {
    const { fields } = await engine.call('checkpoints.get', {
      id: steps.findLast((step) => !step.namespace).id,
    });
    const tasks = fields.find((field) => field.name === 'tasks').value;
    expect
      .soft(tasks.map((task) => task.replace(/: [a-z ]+/, ' ')).sort(), name)
      .toEqual(truth.tasks.map((task) => `${task.name} (${task.id})`).sort());
  }
});

test.each([
  [
    'js',
    '{"when":"2025-03-04T05:06:07.000Z","tags":["a","b"],"index":{"k":1},"raw":"<3 bytes: 0001ff>",' +
      '"re":"/a+/i","err":"Error: kept","nan":null}',
  ],
  [
    'py',
    '{"when":"2025-03-04T05:06:07+00:00","tags":["a","b"],"invoice":{"number":7,"due":"2025-04-01","labels":[]},' +
      '"raw":"<3 bytes: 0001ff>","id":"00000000-0000-0000-0000-000000000005","price":"1.10",' +
      '"point":{"x":1.5,"y":2},"level":"high","pair":[1,2],"by_number":{"1":"one"},"big":9223372036854775807,' +
      '"wait":{"days":1,"seconds":2,"microseconds":0}}',
  ],
])('%s: values that JSON lacks are readable in the state', async (sample, data) => {
  const { engine, threads } = await threadsOf(sample);
  const { id } = threads.find(({ name }) => name === 'rich-values').checkpoints.at(-1);
  expect(JSON.stringify((await engine.call('checkpoints.get', { id })).state.data)).toBe(data);
});
