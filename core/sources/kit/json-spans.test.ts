import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { membersOf, spanAt } from './json-spans.ts';

test('members are the exact text of each value, however the JSON is indented', () => {
  const containers = fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()));
  const property = fc.property(containers, fc.constantFrom('', '\t', '\r\n '), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    const found = membersOf(text).map(({ key, start, end }) => [key, JSON.parse(text.slice(start, end))]);
    const expected = Object.entries(JSON.parse(text));
    expect(found).toEqual(expected.map(([key, each]) => [Array.isArray(value) ? null : key, each]));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a path leads through objects only, and past strings that look like JSON', () => {
  const text = String.raw`{"x": "\\\"a\":{", "a": {"b" : 1.50 , "c": "{\"d\":1}"}}`;
  const { start, end } = spanAt(text, ['a', 'b']);
  expect(text.slice(start, end)).toBe('1.50');
  expect(spanAt(text, ['a', 'c', 'd'])).toBeUndefined();
  expect(spanAt(text, ['b'])).toBeUndefined();
});
