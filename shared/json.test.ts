import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asNumber, isJsonObject, parseForeignJson, parseJson, parseJsonOrText } from './json.ts';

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

test('depth is limited for JSON from outside only, and brackets and digits in strings do not count', () => {
  const nested = (depth, inner = '') => `${'[{"a":'.repeat(depth / 2)}${inner || 0}${'}]'.repeat(depth / 2)}`;
  const tricky = JSON.stringify(`\\"[{[{ 1.0 \\`);
  expect(JSON.stringify(parseForeignJson(nested(256, tricky)))).toBe(nested(256, tricky));
  expect(() => parseForeignJson(nested(256, `[${tricky}]`))).toThrow('deeper than the limit of 256 levels');
  expect(JSON.stringify(parseJson(nested(600, '1.0')))).toBe(nested(600, '1.0'));
  expect(parseJsonOrText(nested(258))).toBe(nested(258));
});

test('no string hides a number that follows it', () => {
  const text = fc.string({ unit: fc.constantFrom('\\', '"', '[', '1', '.', 'a') });
  fc.assert(
    fc.property(text, (before) => {
      const json = `[${JSON.stringify(before)},1.0]`;
      expect(JSON.stringify(parseForeignJson(json))).toBe(json);
    }),
    { seed: 5, numRuns: 300 },
  );
});
