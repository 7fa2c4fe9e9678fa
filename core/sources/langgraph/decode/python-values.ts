import { addExtension, Unpackr } from 'msgpackr';
import { asArray, asNumber, asObject, asString, parseJson, type Json } from '#shared/json.ts';
import { LIMITS, tooDeep } from '#shared/limits.ts';
import { DELTA_SNAPSHOT, plainBytes, plainMap } from './plain.ts';

// The codes of LangGraph's extensions. Those below 6 are objects, each with its module and class.
const METHOD_CALL = 3;
const NUMPY_ARRAY = 6;
export const DELTA_SNAPSHOT_CODE = 7;

/** Left packed until it is needed, since most of a body's messages were in the body before. */
class Extension {
  readonly code: number;
  readonly payload: Uint8Array;

  constructor(code: number, payload: Uint8Array) {
    this.code = code;
    this.payload = payload;
  }
}

for (let code = 0; code <= DELTA_SNAPSHOT_CODE; code++) {
  addExtension({ type: code, unpack: (payload: Uint8Array) => new Extension(code, payload) });
}

// A Python dict can have any key. msgpackr's own references would let a few bytes stand for a vast value.
const unpacker = new Unpackr({ useRecords: false, mapsAsObjects: false, structuredClone: false });

function unpack(bytes: Uint8Array): unknown {
  try {
    return unpacker.unpack(bytes);
  } catch (error) {
    // msgpackr recurses, and has no limit of its own.
    throw error instanceof RangeError && error.message.includes('call stack') ? tooDeep() : error;
  }
}

function padded(value: Json | undefined, width: number): string {
  return String(asNumber(value) ?? 0).padStart(width, '0');
}

/** Module and class names are only labels: nothing is ever looked up or built from them. */
export function plainPythonInstance(module: string, name: string, argument: Json): Json {
  const [first = null, second = null, third] = asArray(argument);
  if (name === 'SecretStr' || name === 'SecretBytes') return '<secret>';
  if (module.startsWith('pathlib')) return asArray(argument).join('/').replace(/^\/\//, '/');
  switch (`${module.split('.')[0]}.${name}`) {
    case 'langgraph.Send':
      return { node: first, args: second };
    case 'langgraph.Overwrite':
      return { __overwrite__: asObject(argument).value ?? null };
    case 'uuid.UUID':
      return asString(argument)?.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') ?? argument;
    case 'datetime.date':
      return `${padded(first, 4)}-${padded(second, 2)}-${padded(third, 2)}`;
    case 'datetime.timedelta':
      return { days: first, seconds: second, microseconds: third ?? 0 };
    default:
      return argument;
  }
}

function plainExtension({ code, payload }: Extension, depth: number): Json {
  const content = plain(unpack(payload), depth);
  if (code === DELTA_SNAPSHOT_CODE) return { [DELTA_SNAPSHOT]: content };
  const [first = null, second = null, third = null, fourth = null] = asArray(content);
  if (code === NUMPY_ARRAY) return { dtype: first, shape: second, order: third, data: fourth };
  return plainPythonInstance(asString(first) ?? '', asString(second) ?? '', third);
}

/** `depth` counts the levels around the value. */
function plain(value: unknown, depth = 0): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') return parseJson(String(value));
  if (value instanceof Uint8Array) return plainBytes(value);
  if (depth >= LIMITS.depth) throw tooDeep();
  const inner = (each: unknown): Json => plain(each, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Map) return plainMap([...value].map(([key, entry]) => [inner(key), inner(entry)]));
  if (value instanceof Extension) return plainExtension(value, depth + 1);
  throw new Error('it holds a MessagePack type that LangGraph does not write');
}

function* callablesIn(value: unknown): Generator<string> {
  if (value instanceof Extension) {
    const content = unpack(value.payload);
    const [module, name, , method] = Array.isArray(content) ? content : [];
    if (value.code < NUMPY_ARRAY)
      yield [module, name, ...(value.code === METHOD_CALL ? [method] : [])].join('.');
    yield* callablesIn(content);
  } else if (Array.isArray(value) || value instanceof Map) {
    for (const inner of value) yield* callablesIn(inner);
  }
}

/** What Python would import and call to load the value, as `module.name`. */
export function pythonCallables(bytes: Uint8Array): Iterable<string> {
  return callablesIn(unpack(bytes));
}

export function decodePython(bytes: Uint8Array): Json {
  return plain(unpack(bytes));
}

function sameExtension(left: unknown, right: unknown): boolean {
  if (!(left instanceof Extension && right instanceof Extension)) return false;
  return left.code === right.code && Buffer.compare(left.payload, right.payload) === 0;
}

/** Decodes one checkpoint body after another, giving a list's unchanged elements again as the same objects. */
export class PythonBodyDecoder {
  #known = new Map<unknown, { packed: unknown[]; values: Json[] }>();

  decode(bytes: Buffer): Json {
    const body = unpack(bytes);
    const channels: unknown = body instanceof Map ? body.get('channel_values') : null;
    if (!(body instanceof Map && channels instanceof Map)) return plain(body);

    const before = this.#known;
    this.#known = new Map();
    const entries = [...channels].map(([channel, packed]): [Json, Json] => {
      if (!Array.isArray(packed)) return [plain(channel), plain(packed)];
      const known = before.get(channel);
      const values = packed.map((element, index) =>
        sameExtension(element, known?.packed[index]) ? (known?.values[index] ?? null) : plain(element),
      );
      this.#known.set(channel, { packed, values });
      return [plain(channel), values];
    });
    body.delete('channel_values');
    return { ...asObject(plain(body)), channel_values: plainMap(entries) };
  }
}
