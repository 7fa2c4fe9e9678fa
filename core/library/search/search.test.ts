import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { allHits } from '#testing/library-contents.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';

const call = (name, input) => ({ kind: 'tool-call', callId: '1', name, arguments: input });
const result = (text, more = {}) => ({ kind: 'tool-result', callId: '1', outcome: 'ok', text, ...more });

function run(nativeId, steps, more = (_index) => ({})) {
  const parts = (index) => [{ key: 'a', items: [steps[index]].flat() }];
  return {
    ref: { nativeId },
    checkpoints: line(steps.length, (index) => ({ parts: parts(index), ...more(index) })),
  };
}

async function searchable(...sessions) {
  const { engine, feed } = await scriptedEngine();
  await feed(...sessions);
  const hits = (text, filters = {}) => allHits(engine, { text, ...filters });
  const steps = async (text, filters = {}) =>
    (await hits(text, filters)).map((hit) => hit.position).sort((left, right) => left - right);
  return { engine, hits, steps };
}

describe('what is found', () => {
  const STEPS = [
    say('See src/auth/session_store.ts and C:\\new\\table.txt'),
    say('auth lives in src, the store in session'),
    call('bash', { command: 'make\nclean', order_id: JSON.rawJSON('18446744073709551616') }),
    result('\u001b[31mENOENT\u001b[0m: getUserById(7)'),
    result('{"out":"first\\nsecond \\u00e9t\\u00e9"}'),
    say('连接数据库失败，请用API重试。設定ファイルを確認'),
    say('库存 数字 根据 Cafe\u0301 ПРИВЕТ ⚠️Warning “quoted”—dash 데이터를'),
    say('a-b NEAR foo(bar) OR "x"'),
    say('a b football'),
    result('', { data: { rows: ['walrus'] } }),
  ];

  test.each([
    ['src/auth/session_store.ts', [0]],
    ['session_store', [0]],
    ['C:\\new\\table.txt', [0]],
    ['store session', [0, 1]],
    ['clean', [2]],
    ['bash order_id 18446744073709551616', [2]],
    ['enoent', [3]],
    ['getUserById', [3]],
    ['getuser', [3]],
    ['second été', [4]],
    ['数据', [5]],
    ['失败', [5]],
    ['数据库', [5]],
    ['库', [5, 6]],
    ['败', [5]],
    ['用api重试', [5]],
    ['api', [5]],
    ['設定 確認 ファイル', [5]],
    ['数据失败', []],
    ['café', [6]],
    ['CAFE привет warning quoted dash 데이터', [6]],
    ['a-b', [7]],
    ['foo', [7, 8]],
    ['foo(', [7]],
    ['"foo', [7, 8]],
    ['NEAR', [7]],
    ['walrus OR football', []],
    ['walrus *', [9]],
    ['ball', []],
    ['"', []],
    ['*', []],
    ['', []],
  ])('%j', async (text, expected) => {
    const { steps } = await searchable(run('run', STEPS));
    expect(await steps(text)).toEqual(expected);
  });
});

test('no query is an error, and any word of a text finds it', async () => {
  const texts = await fc.sample(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 12 }), {
    seed: 1,
    numRuns: 150,
  });
  const { steps } = await searchable(
    run(
      'run',
      texts.map((text) => say(`start ${text} end`)),
    ),
  );
  for (const [position, text] of texts.entries()) expect(await steps(`start ${text}`)).toContain(position);

  const syntax = fc.constantFrom(
    '"',
    '*',
    '(',
    ')',
    ':',
    '^',
    '-',
    '+',
    '{',
    'NEAR',
    'NOT',
    ' ',
    'a',
    '\0',
    '\ud800',
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: syntax }), async (text) => Array.isArray(await steps(text))),
    { seed: 2, numRuns: 200 },
  );
});

test('a snippet is one short line around the words, which it marks', async () => {
  const filler = 'lorem ipsum\n'.repeat(200);
  const { hits } = await searchable(
    run('run', [
      [say('The build'), result(`build ${filler}the Build\n  failed: 😀 ${filler}`, { name: 'make' })],
    ]),
  );
  const [hit] = await hits('failed build');
  expect(hit).toMatchObject({ kind: 'result', name: 'make', session: { title: 'run', source: 'scripted' } });
  expect(hit.snippet).toMatch(/^….{10,40}the Build failed: 😀 .{100,200}…$/u);
  expect(hit.marks.map(([start, end]) => hit.snippet.slice(start, end))).toEqual(['Build', 'failed']);
});

test("a step's error is found, and restated history only where no earlier step has it", async () => {
  const carried = say('heron', { carried: true });
  const { steps } = await searchable(
    run('run', [carried, say('next'), carried], (index) => (index === 1 ? { error: 'Rate limited' } : {})),
  );
  expect(await steps('heron')).toEqual([0]);
  expect(await steps('rate limited')).toEqual([1]);
});

test('filters narrow by kind, session, source, project and local day', async () => {
  const times = [new Date(2026, 2, 4, 23, 59), new Date(2026, 2, 5, 0, 0), new Date(2026, 2, 6, 0, 0)];
  const steps = [say('otter', { role: 'user' }), [say('otter'), call('ls', {})], result('otter')];
  const { hits } = await searchable(
    { ...run('one', steps, (index) => ({ at: Number(times[index]) })), cwd: '/no/such/shop' },
    run('two', [say('otter')]),
  );
  const found = async (filters) =>
    (await hits('otter', filters)).map(({ session, position }) => `${session.title} ${position}`);
  expect(await found({})).toEqual(['one 2', 'one 1', 'one 0', 'two 0']);
  expect(await found({ kinds: ['user', 'result'] })).toEqual(['one 2', 'one 0']);
  expect(await found({ kinds: ['call'] })).toEqual([]);
  expect(await found({ sessionId: 'one' })).toEqual(['one 0', 'one 1', 'one 2']);
  expect(await found({ project: '/no/such/shop', source: 'scripted' })).toHaveLength(3);
  expect(await found({ source: 'other' })).toEqual([]);
  expect(await found({ from: '2026-03-05', to: '2026-03-05' })).toEqual(['one 1']);
  expect(await found({ to: '2026-03-04' })).toEqual(['one 0']);
});

test('pages bound their work, and between them give every hit once, newest first', async () => {
  const texts = Array.from({ length: 300 }, (_, index) =>
    say(index % 100 < 5 ? 'left-right' : 'right, left'),
  );
  const { engine, hits } = await searchable(
    run('run', texts, (index) => ({ at: (300 - index) * 3_600_000 })),
  );
  const expected = [0, 100, 200].flatMap((first) => [0, 1, 2, 3, 4].map((offset) => first + offset));
  for (const sessionId of [undefined, 'run']) {
    expect((await hits('left-right', { sessionId, limit: 2 })).map((hit) => hit.position)).toEqual(expected);
  }
  const page = await engine.call('search.query', { text: 'left-right', limit: 10 });
  expect(page).toMatchObject({ hits: { length: 5 }, next: expect.any(Number) });
});

test('a huge text is searched at both ends, and not in its middle', async () => {
  const filler = '.'.repeat(1_100_000);
  const { steps } = await searchable(run('run', [result(`otter ${filler} walrus ${filler} heron`)]));
  expect([await steps('otter'), await steps('walrus'), await steps('heron')]).toEqual([[0], [], [0]]);
});
