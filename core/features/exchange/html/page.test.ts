import { readFileSync } from 'node:fs';
import { text as readAll } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openAsker } from '#testing/asking.ts';
import { say, scriptedEngine } from '#testing/scripted-source.ts';
import { ask, result, run, session } from '#testing/scripted-steps.ts';
import { shell } from '#testing/shell-call.ts';
import { STYLE } from './style.ts';

async function exporter(...sessions) {
  const { engine, feed } = await scriptedEngine();
  await feed(...sessions);
  return async (id, redact = false) => readAll(await engine.exportChunks(id, 'html', { redact }));
}

const pageOf = async (steps, redact = false, more = {}) =>
  (await exporter(session('run', steps, more)))('run', redact);
/** The words that the tests put into the conversation, in the order of its rows. */
const wordsIn = (html) =>
  html.replace(/<nav.*?<\/nav>|<head>.*?<\/head>|<h\d.*?<\/h\d>/gs, '').match(/(?<=>)@\w+(?=<\/(p|div)>)/g);
const step = (nativeId, parent, order, items, more = {}) => ({
  nativeId,
  parent,
  order,
  parts: [{ key: 'a', items }],
  ...more,
});
const read = (path) => [
  { kind: 'tool-call', callId: path, name: 'Read', arguments: {}, action: { type: 'read', path } },
  result(path, 'text'),
];

test("a prompt is as it was typed, and a reply's Markdown is drawn with nothing live", async () => {
  const typed = '# Fix __init__.py in src/**/*.py';
  const reply =
    '## Done ⚠️\n\n**bold** [docs](https://a.test/b) ![shot](https://a.test/c.png) <b>raw</b>\n\n|a|\n|-:|\n|1|';
  const html = await pageOf([[ask(typed)], [say(reply)]]);
  expect(html).toContain(`<div class="typed" dir="auto">${typed}</div>`);
  expect(html).toContain('<p class="heading">Done ⚠️</p>');
  expect(html).toContain('<strong>bold</strong> docs<span class="muted"> (https://a.test/b)</span>');
  expect(html).toContain('[image: shot, https://a.test/c.png]</span> &lt;b&gt;raw&lt;/b&gt;');
  expect(html).toContain('<td class="right">1</td>');
  expect(html.match(/ (href|src)="[^"]*"/g)).toEqual([' href="#s1-0-0"']);
});

test('Markdown that is too deep or too slow to parse stays text, and a huge output says what it leaves out', async () => {
  const html = await pageOf([
    [say(`${'- '.repeat(9000)}slow`), say(`${'>'.repeat(200)} deep`)],
    [run('a', 'cat'), result('a', 'x '.repeat(500_010))],
  ]);
  expect(html).toContain('- slow</div>');
  expect(html).toContain('&gt; deep</div>');
  expect(html).toContain('Left out: 20 more characters.');
});

test('a run of reads is one line however the steps are paged, and nothing comes twice', async () => {
  const reads = Array.from({ length: 45 }, (_, index) => read(`file${index}`));
  const talk = Array.from({ length: 30 }, (_, index) => [say(`@${index}`), ...read(`more${index}`)]);
  const html = await pageOf([...reads, ...talk]);
  expect(html.match(/Read \d+ files/g)).toEqual(['Read 45 files']);
  expect(html.match(/class="name"/g)).toHaveLength(75);
  expect(wordsIn(html)).toEqual(talk.map((_, index) => `@${index}`));
});

const FAMILY = [
  {
    ref: { nativeId: 'run' },
    head: 'end',
    checkpoints: [
      step('ask', null, 0, [ask('@ask')]),
      step('left', 'ask', 1, [say('@left')]),
      step('call', 'ask', 2, [say('@call'), run('task', 'delegate')]),
      step('inner', 'call', 3, [say('@subgraph')], { namespace: 'inner' }),
      step('back', 'call', 4, [result('task', 'done')]),
      step('end', 'back', 5, [say('@end')]),
    ],
  },
  session('child', [[say('@child')]], {
    parent: { session: { nativeId: 'run' }, relation: 'subagent', callId: 'task' },
  }),
  session('stray', [[say('@stray')]], { parent: { session: { nativeId: 'run' }, relation: 'subagent' } }),
  session('other', [[ask('@other')]]),
];

test('a session holds its branches and subagents where they began, and a checkpoint only what led to it', async () => {
  const exported = await exporter(...FAMILY);
  expect(wordsIn(await exported('run'))).toEqual([
    '@ask',
    '@left',
    '@call',
    '@child',
    '@subgraph',
    '@end',
    '@stray',
  ]);
  expect(wordsIn(await exported('back'))).toEqual(['@ask', '@call', '@child', '@subgraph']);
  expect(wordsIn(await exported('call'))).toEqual(['@ask', '@call']);
  expect(wordsIn(await exported('left'))).toEqual(['@ask', '@left']);
});

test('several sessions are each there once, and every link leads to its place', async () => {
  const exported = await exporter(...FAMILY);
  const html = await exported(['child', 'run', 'left', 'other']);
  expect(html).toContain('<title>2 sessions</title>');
  expect(wordsIn(html)).toEqual([...wordsIn(await exported('run')), '@other']);
  const named = (pattern) => html.match(pattern).toSorted();
  expect(named(/(?<=href="#)[^"]+/g)).toEqual(named(/(?<= id=")s\d[^"]*/g));
});

test('a run with no messages gives its steps, with what each changed', async () => {
  const html = await pageOf(
    [
      { node: 'fetch', body: { state: { rows: 1 } } },
      { node: 'load', body: { state: { rows: 42, password: 'Xk29fjq0-secret' } } },
    ],
    true,
  );
  expect(html).toMatch(/Step 1.*load.*>42</s);
  expect(html).not.toContain('Xk29');
});

test('redaction reaches every text, also where a line cuts a secret short or marks hide it', async () => {
  const keys = [];
  const key = () => (keys.push(`ghp_Zq${keys.length + 10}${'aB3dE6gH9jK2mN5p'.repeat(2)}`), keys.at(-1));
  const edit = {
    type: 'edit',
    files: [{ path: `${key()}/${key()}`, diff: `@@ -1 +1 @@\n-${key()}\n+${key()}` }],
  };
  const picture = { type: 'image', name: key(), mediaType: 'image/png', base64: 'cGljdHVyZQ==' };
  const steps = [
    [ask(`${'w '.repeat(75)}${key()}`, { attachments: [picture] })],
    [say(`Use ${key()}\n\n${key()}\n\n[it](https://a.test/${key()})`, { author: key() })],
    [say(`Use ${key().replace('_', '\\_')}`), { kind: 'reasoning', text: `${'w '.repeat(95)}${key()}` }],
    [run('a', `${'w '.repeat(195)}${key()}`, { note: key() })],
    [result('a', key().replace('_', '\u001b[1m_'), 'error')],
    [
      { kind: 'tool-call', callId: 'b', name: key(), arguments: {}, action: edit },
      { ...result('b', ''), data: [key()] },
    ],
    [...read(key()), ...read(key()), { kind: 'event', name: key(), level: 'error', text: key() }],
    { items: [say(key(), { injected: true, injectedKind: 'summary' })], kind: 'compaction', error: key() },
  ];
  const exported = await exporter(
    session('run', steps, { title: key(), branch: key(), model: key(), cwd: `/work/${key()}` }),
    session('child', [[say(key())]], {
      title: key(),
      parent: { session: { nativeId: 'run' }, relation: 'subagent' },
    }),
  );
  const shownIn = (html) => keys.filter((each) => html.includes(each.slice(4, 8)));
  const [plain, masked] = [await exported('run'), await exported('run', true)];
  expect(shownIn(plain)).toEqual(keys);
  expect(shownIn(masked)).toEqual([]);
  expect([plain, masked].map((html) => html.includes(picture.base64))).toEqual([true, false]);
  expect(masked).toMatch(/<p>(ghp_)?\*{30,}<\/p>/);
});

test('a call that was edited reads as what ran, masked like the rest', async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  await feed(session('run', [[run('a', 'rm -r src'), result('a', 'done')]]));
  const { asking, close } = openAsker(libraryPath, '/work');
  const { id, outcome } = await asking({ ...shell('rm -r src'), callId: 'a' }, { source: 'scripted' });
  const command = 'rm -r tmp --token Xk29fjq0aB3dE6gH9jK2';
  await engine.call('approvals.decide', { id, decision: { type: 'edit', arguments: { command } } });
  await outcome.finally(close);
  const html = await readAll(await engine.exportChunks('run', 'html', { redact: true }));
  expect(html).toMatch(/class="subject">rm -r tmp --token \*+<.*>edited<.*The agent asked for.*rm -r src/s);
  expect(html).not.toContain('Xk29');
});

test("the colours are the window's", () => {
  const tokens = readFileSync('renderer/styles/tokens.css', 'utf8');
  expect(STYLE.match(/--[\w-]+: light-dark.*/g).filter((colour) => !tokens.includes(colour))).toEqual([]);
});
