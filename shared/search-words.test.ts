import { expect, test } from 'vitest';
import { indexableText } from './search-words.ts';

test('every letter of a script without spaces is indexed in pairs', () => {
  const unspaced =
    /(?=\p{L})[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
  const letters = Array.from({ length: 0x21000 }, (_, code) => String.fromCodePoint(code)).filter(
    (letter) => unspaced.test(letter) && !/\p{Default_Ignorable_Code_Point}/u.test(letter),
  );
  expect(letters.length).toBeGreaterThan(30_000);
  expect(letters.filter((letter) => !indexableText(letter).startsWith(' '))).toEqual([]);
});
