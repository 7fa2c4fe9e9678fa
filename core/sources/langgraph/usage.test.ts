import { AIMessage } from '@langchain/core/messages';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { readUpdates } from '#testing/langgraph-turns.ts';
import { copyFixture } from '#testing/scratch.ts';
import { asMessage } from './decode/messages.ts';
import { Snapshots } from './decode/snapshots.ts';
import { chargesOf } from './usage/charges.ts';
import { openThread } from './sqlite/thread.ts';

async function reportOf(fixture: string) {
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [copyFixture(fixture)] });
  return engine.call('usage.report', { by: 'model' });
}

test("Anthropic's cache writes are counted by their lifetimes", async () => {
  const { total, cost } = await reportOf('cases/langgraph-anthropic-cache-write/checkpoints.sqlite');
  expect(total).toEqual({ input: 10, cacheRead: 0, cacheWrite: 50_000, output: 100, reasoning: 0 });
  expect(cost).toBeCloseTo(0.18903, 8);
});

test("a response has its provider's price", async () => {
  const { cost } = await reportOf('cases/langgraph-provider-price/checkpoints.sqlite');
  expect(cost).toBeCloseTo(0.1 * 0.59 + 0.001 * 0.79, 8);
});

// Each thread of these stores is one response from a provider's own package, plain or streamed. A local server
// stood in for the provider, and billed each for 1,000 tokens of input and 50 of output.
const PLAIN = { input: 1000, cacheRead: 0, cacheWrite: 0, output: 50, reasoning: 0 };
const CACHED = { ...PLAIN, input: 400, cacheRead: 600, reasoning: 20 };
const WRITTEN = { ...PLAIN, input: 100, cacheRead: 600, cacheWrite: 300 };
const ROUTED = { ...WRITTEN, reasoning: 20 };
const ANTHROPIC = {
  provider: 'anthropic',
  cacheWrite1h: 200,
  serviceTier: 'standard',
  speed: 'fast',
  region: 'us',
  webSearches: 2,
};
const BEDROCK = { cacheWrite1h: 200, serviceTier: 'priority', speed: 'standard' };
const AUDIO = { audioInput: 40, audioOutput: 10 };
const OPENROUTER = { provider: 'openrouter', recordedCost: 0.0123 };
const SONNET = 'anthropic/claude-sonnet-4.6';

/** A thread, its usage, its model and its billing, and then what differs when it is streamed. */
const RESPONSES = {
  py: [
    ['anthropic', WRITTEN, 'claude-opus-4-6', ANTHROPIC, { billing: { provider: 'anthropic' } }],
    ['openai', CACHED, 'gpt-4o', { ...AUDIO, serviceTier: 'priority' }],
    ['openai-responses', CACHED, 'gpt-5', { serviceTier: 'flex', webSearches: 1 }],
    ['azure', CACHED, 'gpt-4o-2024-11-20', { provider: 'azure' }, { billing: {} }],
    ['bedrock', WRITTEN, 'us.anthropic.claude-sonnet-4-6', { ...BEDROCK, provider: 'bedrock_converse' }],
    ['google', CACHED, 'gemini-2.5-flash', { provider: 'google_genai' }],
    ['groq', CACHED, 'openai/gpt-oss-120b', { provider: 'groq', serviceTier: 'on_demand' }],
    ['openrouter', ROUTED, SONNET, OPENROUTER],
    ['openai-to-openrouter', ROUTED, SONNET, OPENROUTER, { billing: {} }],
    ['deepseek', CACHED, 'deepseek-chat', { provider: 'deepseek' }],
    ['openai-to-deepseek', CACHED, 'deepseek-chat', {}],
    ['xai', CACHED, 'grok-4', { provider: 'xai' }],
    ['mistral', PLAIN, 'mistral-large-latest', { provider: 'mistralai' }],
    ['ollama', PLAIN, 'llama3.3', { provider: 'ollama' }],
  ],
  js: [
    ['anthropic', WRITTEN, 'claude-opus-4-6', ANTHROPIC],
    ['openai', CACHED, 'gpt-4o', AUDIO, { model: null }],
    ['openai-responses', CACHED, 'gpt-5', { serviceTier: 'flex', webSearches: 1 }],
    ['azure', CACHED, 'gpt-4o-2024-11-20', {}, { model: null }],
    ['bedrock', WRITTEN, null, { ...BEDROCK, provider: 'bedrock-converse' }],
    ['google-genai', CACHED, null, {}, { billing: { provider: 'google-genai' } }],
    ['groq', CACHED, 'openai/gpt-oss-120b', { provider: 'groq', serviceTier: 'on_demand' }],
    ['openrouter', ROUTED, SONNET, OPENROUTER, { model: null }],
    ['openai-to-openrouter', ROUTED, SONNET, OPENROUTER, { model: null }],
    ['deepseek', CACHED, 'deepseek-chat', { provider: 'deepseek' }, { model: null }],
    ['xai', CACHED, 'grok-4', {}, { model: null }],
    ['mistral', PLAIN, 'mistral-large-latest', {}, { model: null }],
    ['ollama', PLAIN, 'llama3.3', { provider: 'ollama' }],
  ],
};

describe.each(['py', 'js'])("%s: what the providers' packages write", (language) => {
  const fixture = `langgraph/providers-${language}.sqlite`;

  test.each<unknown[]>(RESPONSES[language])(
    '%s',
    (name: string, usage, model, billing, streamed?: object) => {
      const db = new Database(copyFixture(fixture));
      const [plain, fromStream] = [name, `${name} streamed`].map((id) => {
        const thread = openThread(db, id);
        return new Snapshots(thread).get(thread.entries.at(-1).id).messages.flatMap(chargesOf);
      });
      db.close();
      expect(plain).toEqual([{ usage, model, billing }]);
      expect(fromStream).toEqual([{ usage, model, billing, ...streamed }]);
    },
  );

  test('every response is counted, and priced by its provider', async () => {
    const { responses, total, rows } = await reportOf(fixture);
    expect(responses).toBe(2 * RESPONSES[language].length);
    expect(total.output).toBe(50 * responses);
    const priced = rows.filter(({ cost }) => cost !== null).map(({ key }) => key);
    expect(priced).toEqual(expect.arrayContaining(['deepseek-chat', 'openai/gpt-oss-120b', SONNET]));
    expect(priced).not.toContain('llama3.3');
  });
});

const tokens = (
  input_tokens: number,
  output_tokens: number,
  total_tokens = input_tokens + output_tokens,
) => ({
  input_tokens,
  output_tokens,
  total_tokens,
});
const cached = { input_token_details: { cache_read: 600 } };
const READ = { ...CACHED, reasoning: 0 };

test.each([
  [
    'no usage_metadata',
    null,
    { token_usage: { prompt_tokens: 1000, completion_tokens: 50 } },
    PLAIN,
    undefined,
  ],
  ['a cache that only the total holds', { ...tokens(400, 50, 1050), ...cached }, {}, READ, undefined],
  [
    "a cache that only the provider's counts hold",
    tokens(400, 50),
    { usage: { input_tokens: 400, output_tokens: 50, cache_read_input_tokens: 600 } },
    READ,
    undefined,
  ],
  ['a total that nothing explains', tokens(1000, 50, 2000), {}, PLAIN, 'lower-bound'],
  ['a total below its parts', tokens(1000, 50, 900), {}, PLAIN, 'contradictory'],
  [
    'cache reads above the input',
    { ...tokens(400, 50), ...cached },
    {},
    { ...READ, input: 0 },
    'contradictory',
  ],
])('%s', (_name, usage_metadata, response_metadata, usage, doubt) => {
  const [charge] = chargesOf(asMessage({ type: 'ai', content: '', usage_metadata, response_metadata }));
  expect([charge.usage, charge.doubt]).toEqual([usage, doubt]);
});

test('counts of zero are not recorded', () => {
  expect(chargesOf(asMessage({ type: 'ai', content: 'Done.', usage_metadata: tokens(0, 0) }))).toEqual([]);
});

const response = (id: string, input: number, fields = {}) => ({
  messages: [new AIMessage({ id, content: `After ${input}`, usage_metadata: tokens(input, 10), ...fields })],
});
const HELLO = { messages: [['user', 'Hello']] };

test("an advisor's tokens count under its model, and are missed where the record lacks them", async () => {
  const content = [{ type: 'advisor_tool_result', content: { type: 'advisor_result', text: 'Back up.' } }];
  const iterations = [
    { type: 'message', ...tokens(4, 10) },
    { type: 'advisor_message', model: 'claude-opus-4-6', ...tokens(80_000, 4000) },
  ];
  const { engine } = await readUpdates(HELLO, [
    response('a', 4, { content, response_metadata: { model: 'claude-sonnet-4-6', usage: { iterations } } }),
    response('b', 5, { content, response_metadata: { model: 'claude-haiku-4-5' } }),
  ]);
  const { rows } = await engine.call('usage.report', { by: 'model' });
  expect(Object.fromEntries(rows.map(({ key, usage }) => [key, [usage.input, usage.doubts]]))).toEqual({
    'claude-sonnet-4-6': [4, undefined],
    'claude-opus-4-6': [80_000, undefined],
    'claude-haiku-4-5': [5, ['lower-bound']],
  });
});

describe.each([
  ["LangGraph's reducer", undefined],
  ['a plain list', (left, right) => [...left, ...right]],
])('with %s', (_name, reducer) => {
  test('responses that share an id each count', async () => {
    const updates = [100, 200, 400].map((input) => response('same', input));
    expect((await readUpdates(HELLO, updates, reducer)).session.usage).toMatchObject({
      input: 700,
      output: 30,
    });
  });

  test('a response that is written twice counts once', async () => {
    const updates = [response('a', 100), response('a', 100)];
    expect((await readUpdates(HELLO, updates, reducer)).session.usage).toMatchObject({
      input: 100,
      output: 10,
    });
  });
});
