import { AIMessage, HumanMessage, SystemMessage } from '@langchain/core/messages';
import { entrypoint, interrupt, Command, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { createAgent, FakeToolCallingModel, summarizationMiddleware, todoListMiddleware } from 'langchain';
import { expect, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { readRun, readUpdates } from '#testing/langgraph-turns.ts';
import { allRows } from '#testing/library-contents.ts';
import { copyFixture } from '#testing/scratch.ts';
import { guidanceFor } from './decode/guidance.ts';

async function onlySession(fixture: string) {
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [copyFixture(fixture)] });
  const [{ id }] = await allRows(engine, 'sessions.list', {});
  return { engine, session: await engine.call('sessions.get', { id }) };
}

const HELLO = { messages: [new HumanMessage('Hello')] };

test('a graph without messages is titled by its input', async () => {
  const { session } = await onlySession('cases/langgraph-title-without-messages/checkpoints.sqlite');
  expect(session.title).toBe('How long is the return window?');
});

test.each([
  [{ systemPrompt: 'Be brief.', note: 'From the web form', userQuery: 'Refunds' }, 'Refunds'],
  [{ ticket: { id: 7, body: 'The parcel is late' } }, 'The parcel is late'],
  [{ apiKey: 'sk-1', order: 7, rush: true }, 'order: 7, rush: true'],
  [{ messages: [] }, 'main'],
  [{ question: 'Refunds?', ...HELLO }, 'Hello'],
  [{ messages: [['user', '{"city":"Paris"}']] }, 'city: Paris'],
])('the input %j gives the title %j', async (input, title) => {
  expect((await readUpdates(input, [{ answer: 'Ten days, as a rule.' }])).session.title).toBe(title);
});

test('a later message replaces a title of mere values, and not a request', async () => {
  expect((await readUpdates({ order: 7 }, [HELLO])).session.title).toBe('Hello');
  expect((await readUpdates({ topic: 'Refunds' }, [HELLO])).session.title).toBe('Refunds');
});

test("an entrypoint's input is its title, and an answer's preview is not JSON", async () => {
  const { session, steps } = await readRun(async (checkpointer, config) => {
    const flow = entrypoint({ name: 'flow', checkpointer }, () => interrupt('Which?'));
    await flow.invoke('Paint the shed', config);
    await flow.invoke(new Command({ resume: { colour: 'red' } }), config);
  });
  expect(session.title).toBe('Paint the shed');
  expect(steps.at(-1).preview).toBe('Answered: colour: red');
});

test.each(['cases/langgraph-python-json-language/checkpoints.sqlite', 'langgraph/py-0.2.sqlite'])(
  "%s is known for Python's",
  async (fixture) => {
    const { fields } = (await onlySession(fixture)).session;
    expect(fields).toContainEqual(expect.objectContaining({ label: 'Written from', value: 'Python' }));
  },
);

test('a thread that is called Python is still continued from JavaScript', () => {
  const fields = [
    { name: 'thread_id', value: 'Python' },
    { name: 'type', value: 'JavaScript' },
  ];
  const history = { facts: () => ({ fields }), head: () => null };
  expect(guidanceFor({ history, nativeId: 'Python' }).snippets[0].language).toBe('javascript');
});

test("the JSON of LangGraph 0.2 for Python has Python's values", async () => {
  const { engine, session } = await onlySession('langgraph/py-0.2.sqlite');
  expect(session).toMatchObject({ title: 'Hello', usage: { input: 100, output: 10 } });
  expect((await engine.call('checkpoints.get', { id: session.head.id })).state).toMatchObject({
    due: '2030-01-31T00:00:00',
    tags: ['gift'],
    order: '00000000-0000-0000-0000-000000000005',
  });
});

test("the to-do middleware's list is a plan", async () => {
  const todos = ['completed', 'in_progress', 'pending'].map((status, index) => ({
    content: `Job ${index}`,
    status,
  }));
  const model = new FakeToolCallingModel({
    toolCalls: [[{ id: 'a', name: 'write_todos', args: { todos } }], []],
  });
  const { steps, context } = await readRun((checkpointer, config) =>
    createAgent({ model, middleware: [todoListMiddleware()], checkpointer }).invoke(HELLO, config),
  );
  expect(context.find(({ kind }) => kind === 'tool-call').plan.steps).toEqual([
    { text: 'Job 0', status: 'done' },
    { text: 'Job 1', status: 'active' },
    { text: 'Job 2', status: 'pending' },
  ]);
  expect(steps.find(({ kind }) => kind === 'tools').preview).toBe('Updated the to-do list');
});

test("the summarising middleware's message is not the user's", async () => {
  const model = new FakeToolCallingModel();
  const middleware = [summarizationMiddleware({ model, trigger: { messages: 3 }, keep: { messages: 1 } })];
  const { context } = await readRun(async (checkpointer, config) => {
    const agent = createAgent({ model, middleware, checkpointer });
    for (const text of ['One', 'Two']) await agent.invoke({ messages: [new HumanMessage(text)] }, config);
  });
  expect(context.filter(({ role }) => role === 'user').map(({ injectedKind }) => injectedKind)).toEqual([
    'summary',
    undefined,
  ]);
});

const marked = (source: string) =>
  new HumanMessage({ content: 'Text', additional_kwargs: { lc_source: source } });

test.each([
  [new HumanMessage('Here is a summary of the conversation to date:\n\nThey met.'), 'summary'],
  [new SystemMessage('Summary of the conversation so far: They met.'), 'summary'],
  [marked('pinned_skill'), 'skills'],
  [marked('async_subagent'), 'agent-report'],
  [marked('something_new'), undefined],
])('an injected message (%#) is neither a prompt nor the title', async (message, kind) => {
  const { session, steps, context } = await readUpdates({ messages: [message] }, [HELLO]);
  expect(session.title).toBe('Hello');
  expect([context[0].injected, context[0].injectedKind]).toEqual([true, kind]);
  expect(steps.filter((step) => step.kind === 'prompt')).toHaveLength(1);
});

test('a summary of Deep Agents stands for the messages before its cutoff', async () => {
  const { steps, context } = await readUpdates({ messages: ['One', 'Two', 'Three'] }, [
    {
      _summarizationEvent: { cutoffIndex: 2, summaryMessage: marked('summarization') },
      messages: [new AIMessage('Done.')],
    },
  ]);
  expect(context.map(({ injectedKind, text }) => injectedKind ?? text)).toEqual([
    'summary',
    'Three',
    'Done.',
  ]);
  expect(steps.at(-1)).toMatchObject({ kind: 'compaction', preview: 'Done.' });
});

test("a subagent's prompt is not the user's", async () => {
  const graph = (name: string, node) =>
    new StateGraph(MessagesAnnotation).addNode(name, node).addEdge(START, name);
  const subagent = graph('model', () => ({ messages: [new AIMessage('Found.')] })).compile();
  const { steps } = await readRun((checkpointer, config) =>
    graph('tools', async () => void (await subagent.invoke({ messages: ['Find the report'] })))
      .compile({ checkpointer })
      .invoke(HELLO, config),
  );
  expect(steps.map(({ preview }) => preview)).toContain('Find the report');
  expect(steps.filter(({ kind }) => kind === 'prompt').map(({ preview }) => preview)).toEqual(['Hello']);
});

test('what the provider ran is told in words, apart from the text', async () => {
  const content = [
    { type: 'server_tool_use', id: 'a', name: 'web_search', input: { query: 'return window' } },
    {
      type: 'web_search_tool_result',
      content: [{ title: 'Returns', url: 'https://example.com', encrypted_content: 'x' }],
    },
    { type: 'advisor_tool_result', content: { type: 'advisor_result', text: 'Quote it.' } },
    { type: 'web_search_call', action: { type: 'search', query: 'refunds' } },
    { type: 'text', text: 'Ten days.' },
  ];
  const { engine, session } = await readUpdates(HELLO, [{ messages: [new AIMessage({ content })] }]);
  const { items } = await engine.call('checkpoints.get', { id: session.head.id });
  expect(items.map(({ name, text }) => [name, text])).toEqual([
    ['The provider ran web_search', 'return window'],
    ['Result of web_search', 'Returns – https://example.com'],
    ['Result of advisor', 'Quote it.'],
    ['The provider ran web_search', 'refunds'],
    [undefined, 'Ten days.'],
  ]);
});
