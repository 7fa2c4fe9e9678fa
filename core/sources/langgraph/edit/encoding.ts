import { StepbackError } from '#shared/errors.ts';
import { pointerTo } from '#shared/json-pointer.ts';
import { isJsonObject, sameJson, type Json } from '#shared/json.ts';

/** A value as it is stored. Those that an edit does not touch are passed on as they are, and never re-encoded. */
export type Stored = string | Buffer;

/** One level of a stored value. */
export type Shape<Raw> =
  | { kind: 'plain' }
  | { kind: 'list'; items: Raw[]; with(items: Raw[]): Raw }
  | { kind: 'map'; entries: Map<string, Raw>; with(entries: Map<string, Raw>): Raw }
  /** An object of some class. `toInner` gives what it would hold for a value, or throws a `Refusal`. */
  | { kind: 'instance'; inner: Raw; toInner(value: Json): Json; with(inner: Raw): Raw }
  | { kind: 'sealed'; name: string };

export interface Encoding<Raw extends Stored> {
  read(raw: Raw): Json;
  open(raw: Raw): Shape<Raw>;
  /** `like` is the value that it replaces. */
  write(value: Json, like?: Raw): Raw;
}

/** Its message completes "… cannot be changed: ". */
class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export function asSet(value: Json): Json {
  const isDistinct =
    Array.isArray(value) && new Set(value.map((each) => JSON.stringify(each))).size === value.length;
  return isDistinct ? value : refuse('it is a set, so it must be a list without repeats');
}

type Path = (string | number)[];

/** An element that only moved keeps its bytes, and a new one takes the class of its neighbours. */
function putItems<Raw extends Stored>(
  encoding: Encoding<Raw>,
  items: Raw[],
  values: Json[],
  path: Path,
): Raw[] {
  const unused = Map.groupBy(items.keys(), (index) => JSON.stringify(encoding.read(items[index] as Raw)));
  const matches = values.map((value) => unused.get(JSON.stringify(value))?.shift());
  const changed = [...unused.values()].flat().sort((left, right) => left - right);
  const model = items.every((item) => encoding.open(item).kind !== 'plain') ? items.at(-1) : undefined;
  return values.map((value, index) => {
    const old = items[matches[index] ?? changed.shift() ?? -1] ?? model;
    return putValue(encoding, old, value, [...path, index]);
  });
}

function putChanged<Raw extends Stored>(encoding: Encoding<Raw>, raw: Raw, value: Json, path: Path): Raw {
  const shape = encoding.open(raw);
  if (shape.kind === 'sealed') refuse(`it is ${shape.name}, which Stepback cannot write`);
  if (shape.kind === 'instance' && value !== null)
    return shape.with(putValue(encoding, shape.inner, shape.toInner(value), path));
  if (shape.kind === 'list' && Array.isArray(value))
    return shape.with(putItems(encoding, shape.items, value, path));
  if (shape.kind !== 'map' || !isJsonObject(value)) return encoding.write(value, raw);

  const wanted = new Map(Object.entries(value));
  const keys = [...new Set([...shape.entries.keys(), ...wanted.keys()])].filter((key) => wanted.has(key));
  const put = (key: string): [string, Raw] => [
    key,
    putValue(encoding, shape.entries.get(key), wanted.get(key) ?? null, [...path, key]),
  ];
  return shape.with(new Map(keys.map(put)));
}

/** The stored form of `value`, with the classes and the bytes of `raw` wherever the two agree. */
export function putValue<Raw extends Stored>(
  encoding: Encoding<Raw>,
  raw: Raw | undefined,
  value: Json,
  path: Path,
): Raw {
  try {
    if (raw === undefined) return encoding.write(value);
    return sameJson(encoding.read(raw), value) ? raw : putChanged(encoding, raw, value, path);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new StepbackError('invalid', `${pointerTo(path)} cannot be changed: ${error.message}.`);
  }
}

/** Changes some entries of a stored map. */
export function mapEntries<Raw extends Stored>(
  encoding: Encoding<Raw>,
  raw: Raw,
  change: (entry: Raw, key: string) => Raw,
): Raw {
  const shape = encoding.open(raw);
  if (shape.kind !== 'map') return raw;
  const entries = new Map([...shape.entries].map(([key, entry]) => [key, change(entry, key)]));
  return entries.entries().every(([key, entry]) => entry === shape.entries.get(key))
    ? raw
    : shape.with(entries);
}
