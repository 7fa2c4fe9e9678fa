import { expect, test } from 'vitest';
import { parseJson } from '#shared/json.ts';
import { describeInput } from './titles.ts';

test('a number is shown under its own key, as it was written', () => {
  expect(describeInput(parseJson('{"amount":20.0,"order":{"id":18446744073709551616}}'))).toBe(
    'amount: 20.0, id: 18446744073709551616',
  );
  expect(describeInput(parseJson('{"query":1.0}'))).toBe('query: 1.0');
});
