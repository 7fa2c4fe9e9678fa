import { expect, test } from 'vitest';
import { labelled, table } from './layout.ts';

test('columns line up around wide, combining and revealed characters', () => {
  const text = table(
    ['日本語', 'e\u0301', 'a\nb', '\u001b'],
    [
      { heading: 'NAME', cell: (name) => name },
      { heading: 'EMPTY', cell: () => '' },
      { heading: 'LEN', cell: (name) => String(name.length), right: true },
    ],
  );
  expect(text.split('\n')).toEqual([
    'NAME      LEN',
    '日本語      3',
    'e\u0301           2',
    'a b         3',
    '⟨U+001B⟩    1',
  ]);
});

test('a value of several lines stays under itself', () => {
  const pairs: [string, string | null][] = [
    ['Id', '7'],
    ['Not there at all', null],
    ['Blockers', 'one\ntwo'],
  ];
  expect(labelled(pairs)).toBe('Id        7\nBlockers  one\n          two');
});
