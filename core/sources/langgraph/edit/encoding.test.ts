import * as fc from 'fast-check';
import { pack } from 'msgpackr';
import { describe, expect, test } from 'vitest';
import { packArray, packExtension, packMap, valuesIn } from '#core/io/msgpack.ts';
import { parseJson } from '#shared/json.ts';
import { asMessage } from '../decode/messages.ts';
import { putValue } from './encoding.ts';
import { jsEncoding } from './js-encoding.ts';
import { putMessage } from './put-message.ts';
import { pythonEncoding } from './python-encoding.ts';

const { write } = pythonEncoding;
const instance = (code, module, name, argument) =>
  packExtension(
    code,
    packArray([write(module), write(name), Buffer.isBuffer(argument) ? argument : write(argument)]),
  );
const dict = (entries) => packMap(Object.entries(entries).map(([key, value]) => [write(key), value]));
const datetime = (text) => instance(3, 'datetime', 'datetime', text);
const order = (id, due) => instance(5, 'shop', 'Order', dict({ id: write(id), due: datetime(due) }));
const putPython = (raw, value) => putValue(pythonEncoding, raw, value, ['state']);
const putJs = (raw, value) => putValue(jsEncoding, raw, value, ['state']);

test('any value put in place of any other reads back', () => {
  const leaf = fc.oneof(fc.string(), fc.integer(), fc.boolean(), fc.constantFrom(null, 0.5, 'é'.repeat(300)));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie('value'), { maxLength: 20 }),
      fc.dictionary(fc.constantFrom('a', 'b', '1', 'é'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(value, value, (before, after) => {
      expect(pythonEncoding.read(putPython(write(before), after))).toEqual(after);
      expect(jsEncoding.read(putJs(JSON.stringify(before), after))).toEqual(after);
    }),
    { seed: 1, numRuns: 150 },
  );
});

describe('Python', () => {
  test('every width of MessagePack is stepped over', () => {
    const sizes = [0, 1, 2, 4, 8, 16, 40, 300, 70_000];
    const values = [
      ...[null, true, 5, -5, 200, -200, 70_000, -70_000, 2n ** 63n, 0.1].map((each) =>
        Buffer.from(pack(each)),
      ),
      ...sizes.flatMap((size) => [write('x'.repeat(size)), Buffer.from(pack(Buffer.alloc(size)))]),
      ...[0xd4, 0xd5, 0xd6, 0xd7, 0xd8].map((first, index) =>
        Buffer.of(first, ...Buffer.alloc(1 + 2 ** index)),
      ),
      Buffer.of(0xc7, 1, 0, 0),
      Buffer.of(0xc8, 0, 1, 0, 0),
      Buffer.from(pack(Array.from({ length: 20 }, () => ({ a: [1] })))),
    ];
    expect(valuesIn(packArray(values)).map((each) => each.toString('hex'))).toEqual(
      values.map((each) => each.toString('hex')),
    );
  });

  test('what is beside an edit keeps its bytes, and what is edited keeps its class', () => {
    const [due, later] = ['2030-01-31T09:30:00+00:00', '2031-01-01T00:00:00'];
    const state = (id, when, tags) =>
      dict({
        order: order(id, when),
        tags: instance(0, 'builtins', 'set', tags),
        big: write(parseJson('18446744073709551615')),
        blob: Buffer.from(pack(Buffer.of(1, 2))),
      });
    const before = state(1, due, ['a']);
    const wanted = { ...pythonEncoding.read(before), order: { id: 2, due: later }, tags: ['a', 'b'] };
    expect(putPython(before, wanted)).toEqual(state(2, later, ['a', 'b']));
  });

  test('an element that moves keeps its class, and a new one takes it', () => {
    const due = '2030-01-31T09:30:00';
    const wanted = [2, 3, 4].map((id) => ({ id, due }));
    expect(putPython(packArray([order(1, due), order(2, due)]), wanted)).toEqual(
      packArray([order(2, due), order(3, due), order(4, due)]),
    );
  });

  test('a float stays a float', () => {
    expect(putPython(write(0.5), 2).toString('hex')).toBe('cb4000000000000000');
  });

  test.each([
    [datetime('2030-01-31T09:30:00'), '2030-02-31T09:30:00', 'must be a datetime'],
    [instance(0, 'builtins', 'set', [1]), [1, 1], 'without repeats'],
    [instance(0, 'builtins', 'set', [1]), [[1]], 'cannot hold a list'],
    [instance(0, 'shop', 'Colour', 'red'), 'blue', 'a Python shop.Colour'],
    [order(1, '2030-01-31T09:30:00'), { id: 1 }, 'whose fields are id, due'],
    [order(1, '2030-01-31T09:30:00'), { id: 1, due: 5 }, '/state/due cannot be changed'],
    [write(1), parseJson('18446744073709551616'), 'beyond 64 bits'],
    [packMap([[write(1), write(1)]]), { 1: 1, 2: 2 }, 'keys are not text'],
    [Buffer.from(pack(Buffer.of(1))), 'x', 'it is bytes'],
  ])('refusal %#: $2', (raw, value, cause) => {
    expect(() => putPython(raw, value)).toThrow(cause);
  });
});

describe('JavaScript', () => {
  const built = (name, args) => `{"lc":2,"type":"constructor","id":["${name}"],"args":${args}}`;

  test('order, spelling, undefined, Set and Map survive', () => {
    const state = (count, tags, pairs) =>
      `{"2":1.0,"1":9007199254740993,"gone":{"lc":2,"type":"undefined"},"count":${count},"tags":${built('Set', tags)},"map":${built('Map', pairs)}}`;
    const before = state(1, '[["a"]]', '[[["z",1],["1",2]]]');
    const wanted = { ...jsEncoding.read(before), count: 2, tags: ['a', 'b'], map: { z: 5, 1: 2 } };
    expect(putJs(before, wanted)).toBe(state(2, '[["a","b"]]', '[[["z",5],["1",2]]]'));
  });

  test('a value cannot name a class, and a RegExp is not rewritten', () => {
    expect(() => putJs('1', JSON.parse(built('Set', '[[]]')))).toThrow('"lc" key');
    expect(() => putJs(built('RegExp', '["a","g"]'), '/b/g')).toThrow('a JavaScript RegExp');
  });
});

test.each([
  ['"yes"', '"no"'],
  ['[["user","yes"]]', '[["user","no"]]'],
  [
    '[{"role":"user","content":"yes"},{"role":"user","content":"yes"}]',
    '[{"role":"user","content":"yes"},{"role":"user","content":"no"}]',
  ],
  ['[{"role":"user","content":"yes","id":"other"}]', '[{"role":"user","content":"yes","id":"other"}]'],
  ['[{"role":"assistant","content":"yes"}]', '[{"role":"assistant","content":"yes"}]'],
])('a message is found in %s', (before, after) => {
  const message = asMessage({ type: 'human', id: 'm1', content: 'yes' });
  expect(
    putMessage(jsEncoding, before, 'messages', { message, channel: 'messages', changes: { content: 'no' } }),
  ).toBe(after);
});
