import * as fc from 'fast-check';
import { pack } from 'msgpackr';
import { expect, test } from 'vitest';
import { parseJson } from '#shared/json.ts';
import { appendAnswer, endsInOurAnswer } from '../answers/answer-list.ts';
import { writtenTo } from './delta.ts';
import { BodyDecoder, decodeValue } from './values.ts';

const json = (value) => ({ type: 'json', bytes: Buffer.from(JSON.stringify(value)) });

test('decoding bodies one after another gives what decoding each alone does', () => {
  const element = fc.oneof(
    fc.constantFrom(1, 12, 'é', { lc: 2, type: 'undefined' }),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const change = fc.record({
    kept: fc.option(fc.nat(4)),
    added: fc.array(element, { maxLength: 3 }),
    echoed: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 8 }), (changes) => {
      const decoder = new BodyDecoder();
      let messages = [];
      for (const { kept, added, echoed } of changes) {
        const inner = echoed ? { messages } : null;
        messages = [...messages.slice(0, kept ?? undefined), ...added];
        const row = json({ v: 4, channel_values: { inner, messages } });
        expect(decoder.decode(row)).toEqual(decodeValue(row));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a Python dict may have the key __proto__', () => {
  const { value } = decodeValue({
    type: 'msgpack',
    bytes: pack(new Map([['__proto__', new Map([['a', 1]])]])),
  });
  expect(JSON.stringify(value)).toBe('{"__proto__":{"a":1}}');
});

test('a JavaScript object may have it too', () => {
  const bytes = Buffer.from('{"__proto__":{"a":1,"b":{"lc":2,"type":"undefined"}}}');
  expect(JSON.stringify(decodeValue({ type: 'json', bytes }).value)).toBe('{"__proto__":{"a":1}}');
});

test.each([0, 1, 20])('an answer after %i of Python’s keeps them, and its own numbers', (count) => {
  const earlier = Array.from({ length: count }, (_, index) => `answer ${index}`);
  const answer = parseJson('{"id":9223372036854775807,"less":-3,"share":0.5,"text":["é",null,true]}');
  const before = { type: 'msgpack', bytes: Buffer.from(pack(earlier)) };
  const after = appendAnswer(before, count, answer);
  expect(JSON.stringify(decodeValue(after).value)).toBe(JSON.stringify([...earlier, answer]));
  expect([before, after].map(endsInOurAnswer)).toEqual([false, true]);
});

test("a delta channel's writes go by task path where it is recorded, else by task id", () => {
  const write = (taskId, extra) => ({ ...json(taskId), channel: 'log', taskId, idx: 0, sequence: 0, extra });
  expect(writtenTo('log', [write('b', {}), write('a', {})])).toEqual(['a', 'b']);
  expect(writtenTo('log', [write('a', { task_path: '~y' }), write('b', { task_path: '~x' })])).toEqual([
    'b',
    'a',
  ]);
});
