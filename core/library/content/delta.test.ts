import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededText } from '#testing/seeded-text.ts';
import { decodeDelta, diffBytes, encodeDelta, rebuild } from './delta.ts';

const edit = fc.record({
  at: fc.nat(),
  cut: fc.nat(600),
  insert: fc.nat(600),
  copyFrom: fc.option(fc.nat()),
});

function applyEdits(bytes, edits) {
  return edits.reduce((before, { at, cut, insert, copyFrom }) => {
    const place = at % (before.length + 1);
    const added =
      copyFrom === null
        ? Buffer.from(seededText(at, insert))
        : before.subarray(copyFrom % (before.length + 1)).subarray(0, insert);
    return Buffer.concat([before.subarray(0, place), added, before.subarray(place + cut)]);
  }, bytes);
}

test('a chain of deltas gives back every version exactly', () => {
  fc.assert(
    fc.property(fc.array(fc.array(edit, { maxLength: 5 }), { minLength: 1, maxLength: 8 }), (versions) => {
      let bytes = Buffer.from(seededText(1, 4000));
      const chain = [[bytes]];
      for (const edits of versions) {
        const next = applyEdits(bytes, edits);
        chain.unshift(decodeDelta(encodeDelta(diffBytes(bytes, next))));
        expect(rebuild(next.length, chain).equals(next)).toBe(true);
        bytes = next;
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a document that gains a message costs about that message', () => {
  const messages = Array.from({ length: 300 }, (_, index) => ({
    role: 'assistant',
    text: seededText(index, 1000),
  }));
  const document = (count) =>
    Buffer.from(
      JSON.stringify({ id: seededText(-count, 36), messages: messages.slice(0, count), step: count }),
    );
  expect(encodeDelta(diffBytes(document(299), document(300))).length).toBeLessThan(1200);
});

test('a chain that ends too early is an error, never wrong bytes', () => {
  expect(() => rebuild(10, [[{ start: 0, length: 10 }]])).toThrow('damaged');
  expect(() => rebuild(10, [[Buffer.from('short')]])).toThrow('damaged');
});
