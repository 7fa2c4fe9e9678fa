import { basename } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { depthBelow } from '#core/io/paths.ts';
import { recordedBash } from '#testing/recorded-bash.ts';
import { allowedInChains, bashRule } from '#testing/rules.ts';
import { shell } from '#testing/shell-call.ts';
import { damaged, shellLines, SPELLINGS } from '#testing/shell-grammar.ts';
import { reachOf } from './shell/reach.ts';
import { readScript } from './shell/script.ts';
import { decidingRules } from './verdict.ts';

const DENIES = [bashRule('deny', 'zap *'), bashRule('deny', 'build clean *')];
const NAMED = ['build *', 'show -n *', '*/check *', 'cd *'];

const isDenied = ([program, first]) => program === 'zap' || (program === 'build' && first === 'clean');
const isNamed = ([program, first, line]) =>
  program === 'build' ||
  program === 'check' ||
  (program === 'show' && first === '-n') ||
  // The shell that an agent wraps its line in. What it runs is recorded too.
  (/^(ba)?sh$/.test(program) && first === '-c' && line !== undefined);

test.each([
  ['named commands', [...NAMED.map((pattern) => bashRule('allow', pattern)), ...DENIES], isNamed],
  ['named commands in chains', [...allowedInChains(...NAMED), ...DENIES], isNamed],
  ['named commands in chains, with no deny', allowedInChains(...NAMED), isNamed],
  ['all but the denied commands', [bashRule('allow'), ...DENIES], () => true],
  ['all but the denied commands in chains', [...allowedInChains(undefined), ...DENIES], () => true],
])(
  'where rules allow %s, bash runs nothing else for a line that they approve',
  async (_name, deciding, isAllowed) => {
    const { root, project, run } = recordedBash();
    const approves = (line) =>
      decidingRules({ deciding, doubtful: [] }, shell(line), { cwd: project, project })[0]?.effect ===
      'allow';
    const lines = await fc.sample(fc.oneof(shellLines(root), damaged(shellLines(root))), {
      seed: 14,
      numRuns: 5000,
    });
    const approved = [...new Set(lines)].filter(approves).slice(0, 300);

    expect(approved.length).toBeGreaterThan(100);
    for (const line of approved) {
      const { ran, wroteFile } = run(line);
      const unwanted = ran.filter(
        ({ words, folder }) =>
          !isAllowed(words) ||
          (deciding.includes(DENIES[0]) && isDenied(words)) ||
          (isAllowed === isNamed && depthBelow(project, folder) < 0),
      );
      expect({ line, unwanted, wroteFile }).toEqual({ line, unwanted: [], wroteFile: false });
    }
  },
);

test('each program that bash runs is one that the parser found, unless it said that it cannot be sure', async () => {
  const { root, run } = recordedBash();
  const seen = { denied: 0, sure: 0 };
  for (const line of await fc.sample(shellLines(root), { seed: 15, numRuns: 400 })) {
    const ran = run(line).ran.map(({ words }) => words);
    const { commands, mentions, sure } = reachOf(line);
    if (ran.some(isDenied)) seen.denied++;
    if (!sure) continue;
    seen.sure++;
    const found = commands.map(([program]) => basename(program.text));
    const missed = ran.filter(([name]) => !found.includes(name) && !mentions.join().includes(name));
    expect({ line, missed }).toEqual({ line, missed: [] });
  }
  expect(Math.min(seen.denied, seen.sure)).toBeGreaterThan(100);
});

test('a word that the parser takes as known is the word that bash passes on', async () => {
  const { run } = recordedBash();
  const piece = fc.constantFrom(
    ...SPELLINGS.map((spelling) => spelling('ab')),
    ...String.raw`a é = - \  \\ \' \" '\' "\\" "\a" "\$" "'" '"' '' "" # a# ! % $ { } , [ ] ~ ? ^`.split(' '),
  );
  const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
  let compared = 0;
  for (const words of await fc.sample(fc.array(word, { minLength: 1, maxLength: 2 }), {
    seed: 16,
    numRuns: 800,
  })) {
    const line = `show ${words.join(' ')}`;
    const { commands, sure } = readScript(line);
    if (!sure || commands.length > 1 || !commands.flat().every(({ known }) => known)) continue;
    compared++;
    expect({ line, ran: run(line).ran.map((each) => each.words) }).toEqual({
      line,
      ran: commands.map((each) => each.map(({ text }) => text)),
    });
  }
  expect(compared).toBeGreaterThan(200);
});
