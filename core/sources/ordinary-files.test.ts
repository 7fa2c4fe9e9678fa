import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseJson } from '#shared/json.ts';
import { JSON_STORES, jsonFilesIn, meaningOf } from '#testing/every-store.ts';
import { addStore } from '#testing/folder-store.ts';
import { copyFixture } from '#testing/scratch.ts';

const indent = (text) => JSON.stringify(parseJson(text), null, 2);
const linesOf = (text) => text.trimEnd().split('\n');
/** Line endings show only in a file that has some. */
const withLines = (text, isLines) => (isLines ? text : `${indent(text)}\n`);

const SAME = {
  CRLF: (text, isLines) => withLines(text, isLines).replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  'blank lines': (text, isLines) => `\n${withLines(text, isLines).replaceAll('\n', '\n\n \t\n')}`,
  indentation: (text, isLines) =>
    isLines
      ? linesOf(text)
          .map((line) => `\t ${line} \n`)
          .join('')
      : indent(text),
  'no final newline': (text) => text.trimEnd(),
  'all of them': (text, isLines) => `\ufeff\r\n  ${linesOf(withLines(text, isLines)).join('\r\n\r\n  ')}`,
};

const REFUSED = [
  ['UTF-16', /\.jsonl?$/, (text) => Buffer.from(`\ufeff${text}`, 'utf16le'), 'not UTF-8'],
  [
    'records over several lines',
    /\.jsonl$/,
    (text) => `${linesOf(text).map(indent).join('\n')}\n`,
    'several lines',
  ],
  ['CR alone', /\.jsonl$/, (text) => text.replaceAll('\n', '\r'), 'CR alone'],
  ['a trailing comma', /\.json$/, (text) => text.trimEnd().replace(/\}$/, ',}'), 'Not valid JSON'],
  ['a file cut short', /\.json$/, (text) => text.slice(0, text.length / 2), 'Not valid JSON'],
] as const;

/** Some formats have no time but their file's. */
function save(path, content) {
  const { mtime } = statSync(path);
  writeFileSync(path, content);
  utimesSync(path, mtime, mtime);
}

describe.each(JSON_STORES)('%s', (fixture) => {
  function copy() {
    const store = copyFixture(fixture);
    return { store, files: jsonFilesIn(store).map((path) => ({ path, text: readFileSync(path, 'utf8') })) };
  }

  test('each ordinary form gives the clean result', async () => {
    const { store, files } = copy();
    const clean = await meaningOf((await addStore(store)).engine);
    expect(clean).not.toEqual([]);
    for (const [form, change] of Object.entries(SAME)) {
      for (const { path, text } of files) save(path, change(text, path.endsWith('l')));
      const { engine, report } = await addStore(store);
      expect.soft(report.problems, form).toEqual([]);
      expect.soft(await meaningOf(engine), form).toEqual(clean);
    }
  });

  test('any other form is named with its cause, among good files or with none', async () => {
    const { store, files } = copy();
    for (const [form, applies, change, cause] of REFUSED) {
      const all = files.filter(
        ({ path, text }) => applies.test(path) && (path.endsWith('n') || linesOf(text).length > 1),
      );
      for (const changed of all.length > 0 ? [all.filter((_file, index) => index % 2 === 0), all] : []) {
        for (const { path, text } of changed) save(path, change(text));
        const { problems } = (await addStore(store)).report;
        const named = problems.filter(({ message }) => message.includes(cause)).map(({ path }) => path);
        expect
          .soft(
            changed.map(({ path }) => path).filter((path) => !named.includes(path)),
            form,
          )
          .toEqual([]);
        for (const { path, text } of changed) save(path, text);
      }
    }
  });
});

test('a time may have a space for its T', async () => {
  const store = copyFixture('codetether/approvals');
  const clean = await meaningOf((await addStore(store)).engine);
  for (const path of jsonFilesIn(store))
    save(path, readFileSync(path, 'utf8').replaceAll(/(?<=_at":"[\d-]{10})T/g, ' '));
  const { engine, report } = await addStore(store);
  expect([report.problems, await meaningOf(engine)]).toEqual([[], clean]);
});

test.each(['claude-code/root', 'codex/legacy', 'codex/paginated'])(
  '%s: a count saved as text is named',
  async (fixture) => {
    const store = copyFixture(fixture);
    for (const path of jsonFilesIn(store))
      save(path, readFileSync(path, 'utf8').replaceAll(/(?<="input_tokens":)\d+/g, '"$&"'));
    const { problems } = (await addStore(store)).report;
    expect(problems[0].message).toMatch(/^Line \d+: "input_tokens" is not a count/);
  },
);
