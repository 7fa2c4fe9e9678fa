// A program on the real LangGraph that knows nothing of Stepback. `driver.ts` describes its input and output.
// It imports only packages, so that a copy of it can run beside other versions of them.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import * as langgraph from '@langchain/langgraph';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
import { z } from 'zod';

const { Annotation, Command, END, entrypoint, interrupt, MessagesAnnotation, Send, START, StateGraph, task } =
  langgraph;

let ran = [];
let isResuming = false;

function runTool(name, args) {
  ran.push({ name, args });
  return `${name} ok`;
}

/** A prompt is its own script: a line of text, then a line of tool calls for each response. */
function respond(messages) {
  const asked = messages.findLastIndex(({ type }) => type === 'human');
  const round = messages.slice(asked).filter(({ type }) => type === 'ai').length;
  const calls = JSON.parse(messages[asked].content.split('\n')[round + 1] ?? '[]');
  return new AIMessage({
    id: randomUUID(),
    content: calls.length > 0 ? '' : 'Done.',
    tool_calls: calls.map((call) => ({ ...call, id: randomUUID(), type: 'tool_call' })),
    usage_metadata: { input_tokens: 100, output_tokens: 10, total_tokens: 110 },
  });
}

class ScriptedModel extends BaseChatModel {
  _llmType() {
    return 'scripted';
  }
  bindTools() {
    return this;
  }
  async _generate(messages) {
    return { generations: [{ text: '', message: respond(messages) }] };
  }
}

const SHAPES = {
  send_email: { to: z.string(), copies: z.number() },
  delete_file: { path: z.string() },
  lookup: { query: z.string() },
};

function toolsThat(run) {
  return Object.entries(SHAPES).map(([name, shape]) =>
    tool((args) => run(name, args), { name, description: name, schema: z.object(shape) }),
  );
}

function agent(checkpointer, options = {}) {
  const interruptOn = { send_email: true, delete_file: { allowedDecisions: ['approve', 'reject'] } };
  return createAgent({
    model: new ScriptedModel({}),
    tools: toolsThat(runTool),
    middleware: [humanInTheLoopMiddleware({ interruptOn, ...options })],
    checkpointer,
  }).graph;
}

const Answers = Annotation.Root({
  ...MessagesAnnotation.spec,
  answers: Annotation({ reducer: (left, right) => [...left, ...right], default: () => [] }),
});

/** A graph whose nodes all start at once. */
function sideBySide(nodes, checkpointer?, state = Answers) {
  const graph = new StateGraph(state);
  for (const [name, node] of Object.entries(nodes)) graph.addNode(name, node).addEdge(START, name);
  return graph.compile({ checkpointer });
}

const ask = (...questions) => ({ answers: questions.map((question) => interrupt(question)) });

function askForNumber() {
  const answer = interrupt('How many?');
  if (typeof answer !== 'number') throw new Error('Not a number.');
  return { answers: [answer] };
}

function gatedTools({ messages }) {
  const results = messages.at(-1).tool_calls.map(({ id, name, args }) => {
    const allowed = name === 'lookup' || interrupt({ tool_call: { name, args } }) === 'yes';
    return new ToolMessage({
      id: randomUUID(),
      tool_call_id: id,
      content: allowed ? runTool(name, args) : 'no',
    });
  });
  return { messages: results };
}

/** A tool that asks for itself. `send_email` gets there first, except when the run is resumed. */
async function askThenRun(name, args) {
  if ((name === 'send_email') === isResuming) await sleep(300);
  return interrupt({ tool_call: { name, args } }) === 'yes' ? runTool(name, args) : 'no';
}

/** The model, then a ToolNode that `route` leads to. Its name says nothing of what it is. */
function withToolNode(checkpointer, route) {
  return new StateGraph(MessagesAnnotation)
    .addNode('model', ({ messages }) => ({ messages: [respond(messages)] }))
    .addNode('action', new ToolNode(toolsThat(askThenRun)))
    .addEdge(START, 'model')
    .addConditionalEdges('model', (state) => route(state, state.messages.at(-1).tool_calls))
    .compile({ checkpointer });
}

/** One node stores values of several classes, and the next says what it was given. */
function typed(checkpointer) {
  const state = Annotation.Root({
    ...Answers.spec,
    order: Annotation(),
    tags: Annotation(),
    pattern: Annotation(),
  });
  return new StateGraph(state)
    .addNode('fill', () => ({
      order: new Map(Object.entries({ quantity: 1, due: '2030-01-31' })),
      tags: new Set(['gift']),
      pattern: /a/g,
    }))
    .addNode('describe', ({ order, tags, pattern }) => ({
      answers: [
        order.constructor.name,
        ...order.values().map(String),
        `${tags.constructor.name} ${[...tags]}`,
        `${pattern.constructor.name} ${pattern}`,
      ],
    }))
    .addEdge(START, 'fill')
    .addEdge('fill', 'describe')
    .compile({ checkpointer });
}

const publish = task('publish', (name) => `${name}: ${interrupt(`Publish ${name}?`)}`);
const review = task('review', async (name) => `${await publish(name)}, ${interrupt(`Announce ${name}?`)}`);
const check = task('check', (name) => (name === 11 ? interrupt('Publish the last?') : 'fine'));

/** Runs a task for each name, side by side, and then asks for itself. */
function inTasks(job, ...names) {
  return async () => ({
    answers: [...(await Promise.all(names.map((name) => job(name)))), interrupt('Delete the drafts?')],
  });
}

const GRAPHS = {
  agent,
  typed,
  'per-call': (saver) => agent(saver, { interruptMode: 'per_call' }),
  subgraph: (saver) => sideBySide({ mailer: agent(undefined) }, saver, MessagesAnnotation),
  nested: (saver) => sideBySide({ office: GRAPHS.subgraph(undefined) }, saver, MessagesAnnotation),
  questions: (saver) => sideBySide({ order: () => ask('Which colour?', 'Which size?') }, saver),
  parallel: (saver) =>
    sideBySide(
      {
        legal: () => ask('Legal?'),
        budget: () => ask('Budget?'),
        research: () => ({ answers: [runTool('research', {})] }),
      },
      saver,
    ),
  'tool-node': (saver) => withToolNode(saver, () => 'action'),
  'sent-together': (saver) => withToolNode(saver, (state) => new Send('action', state)),
  'sent-apart': (saver) =>
    withToolNode(saver, (state, calls) =>
      calls.map((call) => new Send('action', { ...state, lg_tool_call: call })),
    ),
  'tools-in-turn': (checkpointer) =>
    new StateGraph(MessagesAnnotation)
      .addSequence({ model: ({ messages }) => ({ messages: [respond(messages)] }), tools: gatedTools })
      .addEdge(START, 'model')
      .compile({ checkpointer }),
  strict: (saver) => sideBySide({ count: askForNumber }, saver),
  gate: (checkpointer) =>
    new StateGraph(Answers)
      .addNode('review', () => ask('Deploy?'))
      .addNode('deploy', () => ({ answers: [runTool('deploy', {})] }))
      .addEdge(START, 'review')
      .addConditionalEdges('review', ({ answers }) => (answers.at(-1) === 'yes' ? 'deploy' : END))
      .compile({ checkpointer }),
  quote: (checkpointer) =>
    new StateGraph(Answers)
      .addSequence({
        price: () => ({ answers: [49] }),
        pay: ({ answers: [euros], messages }) => ask(`${messages[0].content} Pay ${euros}?`),
      })
      .addEdge(START, 'price')
      .compile({ checkpointer }),
  functional: (checkpointer) =>
    entrypoint({ name: 'flow', checkpointer }, async () => {
      const research = await task('research', () => runTool('research', {}))();
      return { answers: [research, interrupt('Publish?')] };
    }),
  tasks: (checkpointer) => entrypoint({ name: 'flow', checkpointer }, inTasks(publish, 'red', 'blue')),
  'tasks-in-node': (checkpointer) => sideBySide({ flow: inTasks(publish, 'red', 'blue') }, checkpointer),
  'tasks-in-subgraph': (checkpointer) => sideBySide({ inner: GRAPHS['tasks-in-node']() }, checkpointer),
  crowd: (checkpointer) => entrypoint({ name: 'flow', checkpointer }, inTasks(check, ...Array(12).keys())),
  'task-in-task': (checkpointer) => entrypoint({ name: 'flow', checkpointer }, inTasks(review, 'red')),
  delta: (checkpointer) =>
    new StateGraph(new langgraph.StateSchema({ messages: langgraph.MessagesDeltaValue }))
      .addNode('model', ({ messages }) => ({ messages: [respond(messages)] }))
      .addNode('tools', gatedTools)
      .addEdge(START, 'model')
      .addEdge('tools', 'model')
      .addConditionalEdges('model', ({ messages }) => (messages.at(-1).tool_calls.length > 0 ? 'tools' : END))
      .compile({ checkpointer }),
};

async function throughHelper(graph, input, config, database, { command, timeout }) {
  const { invokeWithApprovals } = await import('stepback/agent');
  return invokeWithApprovals(graph, input, config, { database, command, timeoutSeconds: timeout });
}

const POSTGRES_SAVER = '@langchain/langgraph-checkpoint-postgres';

/** A URL names its schema. Only the suite for Postgres installs that saver. */
async function openSaver(store: string) {
  if (!store.startsWith('postgres:')) {
    const saver = SqliteSaver.fromConnString(store);
    return { store, saver, close: () => saver.db.close() };
  }
  const { PostgresSaver } = await import(POSTGRES_SAVER);
  const saver = PostgresSaver.fromConnString(store, { schema: new URL(store).searchParams.get('schema') });
  // A test may restart the server.
  saver.pool.on('error', () => {});
  await saver.setup();
  return { store, saver, close: () => saver.end() };
}

let open = null;
for await (const line of createInterface({ input: process.stdin })) {
  const { store, graph, thread, prompt, resume, durability, checkpoint, helper } = JSON.parse(line);
  if (open?.store !== store) {
    await open?.close();
    open = await openSaver(store);
  }
  ran = [];
  isResuming = prompt === undefined;
  let input = null;
  if (prompt !== undefined) input = { messages: [new HumanMessage({ id: randomUUID(), content: prompt })] };
  if (resume !== undefined) input = new Command({ resume });
  const configurable = { thread_id: thread, ...(checkpoint && { checkpoint_id: checkpoint }) };
  const [compiled, config] = [GRAPHS[graph](open.saver), { configurable, durability }];
  const invocation = helper
    ? throughHelper(compiled, input, config, store, helper)
    : compiled.invoke(input, config);
  const result = await invocation.catch((error) => ({ error: error.message }));
  const { messages = [], answers = [], __interrupt__: asks = [], error = null } = result ?? {};
  const texts = messages.map(({ content }) => content);
  console.log(JSON.stringify({ ran, asks: asks.map(({ value }) => value), messages: texts, answers, error }));
}
