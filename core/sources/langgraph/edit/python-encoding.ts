import { z } from 'zod';
import {
  FLOAT_64,
  headerAt,
  packArray,
  packExtension,
  packFloat,
  packJson,
  packMap,
  pairsIn,
  valuesIn,
} from '#core/io/msgpack.ts';
import { asArray, asNumber, asObject, asString, isJsonObject, type Json } from '#shared/json.ts';
import { DELTA_SNAPSHOT } from '../decode/plain.ts';
import { decodePython as read, DELTA_SNAPSHOT_CODE } from '../decode/python-values.ts';
import { asSet, refuse, type Encoding, type Shape } from './encoding.ts';

/** The extension codes of a dataclass or named tuple, and of pydantic 1 and 2. */
const WITH_FIELDS = [2, 4, 5];

const DATETIME = z.iso.datetime({ offset: true, local: true });

function fitting(value: Json, schema: z.ZodType<string>, wanted: string): string {
  return schema.safeParse(value).data ?? refuse(`it must be ${wanted}`);
}

function asPythonSet(value: Json): Json {
  const hasContainer = asArray(value).some((each) => Array.isArray(each) || isJsonObject(each));
  return hasContainer ? refuse('a Python set cannot hold a list or a dict') : asSet(value);
}

/** LangGraph loads `None` for an object that it fails to build, so each value is checked here. */
const ARGUMENTS = new Map<string, (value: Json) => Json>([
  ['builtins.set', asPythonSet],
  ['builtins.frozenset', asPythonSet],
  ['collections.deque', (value) => (Array.isArray(value) ? value : refuse('a deque must be a list'))],
  [
    'datetime.datetime',
    (value) => fitting(value, DATETIME, 'a datetime, such as "2030-01-31T09:30:00+00:00"'),
  ],
  [
    'datetime.date',
    (value) => fitting(value, z.iso.date(), 'a date, such as "2030-01-31"').split('-').map(Number),
  ],
  ['uuid.UUID', (value) => fitting(value, z.guid(), 'a UUID').replaceAll('-', '')],
  ['decimal.Decimal', (value) => fitting(value, z.string().regex(/^-?\d+(\.\d+)?$/), 'a decimal in quotes')],
]);

function sameFields(name: string, fields: Json): (value: Json) => Json {
  const names = Object.keys(asObject(fields));
  return (value) =>
    isJsonObject(value) && new Set(names).symmetricDifference(new Set(Object.keys(value))).size === 0
      ? value
      : refuse(`it is a ${name}, whose fields are ${names.join(', ')}`);
}

function extensionShape(code: number, payload: Buffer): Shape<Buffer> {
  if (code === DELTA_SNAPSHOT_CODE) {
    const toInner = (value: Json): Json => asObject(value)[DELTA_SNAPSHOT] ?? null;
    return { kind: 'instance', inner: payload, toInner, with: (inner) => packExtension(code, inner) };
  }
  const parts = valuesIn(payload);
  const [module, name] = parts.slice(0, 2).map((part) => asString(read(part)));
  const [, , inner] = parts;
  if (!inner || !name) return { kind: 'sealed', name: 'a NumPy array' };
  const rebuilt = (next: Buffer): Buffer => packExtension(code, packArray(parts.with(2, next)));
  const className = `${module}.${name}`;

  let toInner = ARGUMENTS.get(className);
  // These are opened for the messages inside them.
  if (/^langgraph\..*(Send|Overwrite)$/.test(className)) toInner = () => refuse(`it is a ${name}`);
  else if (WITH_FIELDS.includes(code) && !className.startsWith('datetime.'))
    toInner = (value) => sameFields(name, read(inner))(value);
  return toInner
    ? { kind: 'instance', inner, toInner, with: rebuilt }
    : { kind: 'sealed', name: `a Python ${className}` };
}

function mapShape(pairs: [Buffer, Buffer][]): Shape<Buffer> {
  const keys = new Map<string, Buffer>();
  const entries = new Map<string, Buffer>();
  let allText = true;
  for (const [key, entry] of pairs) {
    const shown = read(key);
    allText &&= typeof shown === 'string';
    const name = asString(shown) ?? JSON.stringify(shown);
    if (keys.has(name)) return { kind: 'sealed', name: 'a dict whose keys look alike' };
    keys.set(name, key);
    entries.set(name, entry);
  }
  const keyOf = (name: string): Buffer =>
    keys.get(name) ?? (allText ? write(name) : refuse('its keys are not text, so none can be added'));
  return {
    kind: 'map',
    entries,
    with: (next) => packMap([...next].map(([name, entry]) => [keyOf(name), entry])),
  };
}

function open(raw: Buffer): Shape<Buffer> {
  const { kind, start } = headerAt(raw);
  if (kind === 'array') return { kind: 'list', items: valuesIn(raw), with: packArray };
  if (kind === 'map') return mapShape(pairsIn(raw));
  if (kind === 'extension') return extensionShape(raw.readUInt8(start), raw.subarray(start + 1));
  return kind === 'binary' ? { kind: 'sealed', name: 'bytes' } : { kind: 'plain' };
}

function write(value: Json, like?: Buffer): Buffer {
  const number = asNumber(value);
  // A float stays a float, though JSON writes 2.0 as 2.
  if (number !== undefined && like?.[0] === FLOAT_64) return packFloat(number);
  return packJson(value, () => refuse('LangGraph stores no integer beyond 64 bits'));
}

/** The MessagePack of LangGraph for Python. */
export const pythonEncoding: Encoding<Buffer> = { read, open, write };
