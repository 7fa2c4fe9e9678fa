import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asNumber, isJsonObject, parseJson } from './json.ts';

test('every spelling of a number survives, wherever it stands', () => {
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,20})?([eE][+-]?\d{1,3})?$/);
  fc.assert(
    fc.property(number, (spelling) => {
      for (const text of [spelling, `[${spelling}]`, `{"a":[0,${spelling}],"b":"x"}`, `{"a":${spelling}}`]) {
        expect(JSON.stringify(parseJson(text))).toBe(text);
      }
      expect(JSON.stringify(parseJson(`{\r\n "a": ${spelling}\r\n}`))).toBe(`{"a":${spelling}}`);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('ordinary numbers stay plain, and an exact one is no object', () => {
  const [plain, exact] = parseJson('[1.5, 2.0]');
  expect(plain).toBe(1.5);
  expect([asNumber(exact), isJsonObject(exact)]).toEqual([2, false]);
});
