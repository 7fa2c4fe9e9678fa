import * as fc from 'fast-check';
import { Packr, unpack } from 'msgpackr';
import { expect, test } from 'vitest';
import { parseJson } from '#shared/json.ts';
import { headerAt, packArray, packJson, pairsIn, valuesIn } from './msgpack.ts';

const hex = (text: string) => Buffer.from(text, 'hex');

function tooLarge(integer: string): never {
  throw new RangeError(integer);
}

const SAMPLES = {
  constant: ['c0', 'c2', 'c3'],
  number: [
    '00',
    '7f',
    'e0',
    'ff',
    'cc01',
    'cd0101',
    'ce01010101',
    'd001',
    'd10101',
    'd201010101',
    'ca3f800000',
  ].concat(['cb', 'cf', 'd3'].map((first) => first + '01'.repeat(8))),
  text: ['a0', `bf${'61'.repeat(31)}`, 'd90161', 'da000161', 'db0000000161'],
  binary: ['c40161', 'c5000161', 'c60000000161'],
  extension: ['c7010561', 'c800010561', 'c9000000010561'].concat(
    ['d4', 'd5', 'd6', 'd7', 'd8'].map((first, index) => `${first}05${'61'.repeat(2 ** index)}`),
  ),
  array: ['90', '9101', 'dc000101', 'dd0000000101'],
  map: ['80', '810102', 'de00010102', 'df000000010102'],
};

test.each(Object.entries(SAMPLES))('every format of the kind %s is known, with its end', (kind, samples) => {
  const values = samples.map(hex);
  expect(new Set(values.map((value) => headerAt(value).kind))).toEqual(new Set([kind]));
  expect(valuesIn(packArray([...values, hex('c0')]))).toEqual([...values, hex('c0')]);
});

test('a header that is cut short starts its value past the end', () => {
  expect(headerAt(hex('db0000')).start).toBeGreaterThan(3);
});

test('another library reads what is packed, and its values are found in what that packs', () => {
  const other = new Packr({ useRecords: false, int64AsType: 'number' });
  fc.assert(
    fc.property(
      fc.dictionary(
        fc.stringMatching(/^[a-z]+$/),
        fc.oneof(fc.integer(), fc.string(), fc.array(fc.boolean())),
        { noNullPrototype: true },
      ),
      (value) => {
        expect(other.unpack(packJson(value, tooLarge))).toEqual(value);
        const pairs = pairsIn(other.pack(value)).map((pair) => pair.map((each) => unpack(each)));
        expect(pairs).toEqual(Object.entries(value));
      },
    ),
  );
});

test('a number is packed as it is written, up to 64 bits', () => {
  const packed = (text: string) => packJson(parseJson(text), tooLarge).toString('hex');
  expect(['1.0', '18446744073709551615', '-9223372036854775808'].map(packed)).toEqual([
    'cb3ff0000000000000',
    'cfffffffffffffffff',
    'd38000000000000000',
  ]);
  expect(() => packed('18446744073709551616')).toThrow('18446744073709551616');
});
