import { isUtf8 } from 'node:buffer';
import type { NativeRecord } from '#core/library/contract/updates.ts';
import { parseJson } from '#shared/json.ts';
import type { SecretsFound } from '#shared/model/exchange.ts';
import { excerptOf, type Surroundings } from './excerpt.ts';
import { KnownSecrets } from './known-secrets.ts';
import { maskText, type Search } from './mask.ts';
import { msgpackStrings } from './msgpack-strings.ts';

const EXAMPLES = 50;
const MAX_COUNTED = 100_000;

interface Example {
  kind: string;
  surroundings: Surroundings;
  inId: boolean;
}

function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

function maskRecord({ type, bytes: given }: NativeRecord, search: Search): Buffer {
  const bytes = asBuffer(given);
  const strings = type === 'msgpack' ? msgpackStrings(bytes) : null;
  const encoding = !strings && isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = bytes.toString(encoding);
  const masked = maskText(text, search, encoding, strings);
  return masked === text ? bytes : Buffer.from(masked, encoding);
}

/**
 * Everything that goes into one export passes through this, which notes likely secrets and may mask them. What it
 * has noted in one record, it masks in every later one, with or without a name.
 */
export class Redactor {
  readonly masks: boolean;
  readonly #seen = new Map<string, Example | null>();
  readonly #known = new KnownSecrets();
  readonly #search: Search = {
    known: this.#known,
    plain: new Set(),
    see: ({ kind, secret, isRepeat, isDistinct, surroundings }) => {
      if (isRepeat || this.#seen.has(secret) || this.#seen.size >= MAX_COUNTED) return;
      this.#known.add(secret);
      if (!isDistinct) return;
      const isShown = this.#seen.size < EXAMPLES;
      this.#seen.set(secret, isShown ? { kind, surroundings: surroundings(), inId: false } : null);
    },
  };

  constructor(masks: boolean) {
    this.masks = masks;
  }

  /** As JSON text, where a value can be told by its key. */
  value<Value>(value: Value): Value {
    const text = JSON.stringify(value);
    const masked = maskText(text, this.#search);
    return this.masks && masked !== text ? parseJson<Value>(masked) : value;
  }

  record(record: NativeRecord): Buffer {
    const masked = maskRecord(record, this.#search);
    return this.masks ? masked : asBuffer(record.bytes);
  }

  /** For a record that has been through here before. */
  recordSeenBefore(record: NativeRecord): Buffer {
    return this.masks ? this.record(record) : asBuffer(record.bytes);
  }

  /** Other ids are made from a native one, so it stays, and the user is told. */
  identifier(id: string): string {
    maskText(id, {
      ...this.#search,
      see: ({ kind, secret, isDistinct, surroundings }) => {
        if (isDistinct) this.#seen.set(secret, { kind, surroundings: surroundings(), inId: true });
      },
    });
    return id;
  }

  found(): SecretsFound {
    const examples = [...this.#seen.values()]
      .filter((example) => example !== null)
      .toSorted((left, right) => Number(right.inId) - Number(left.inId))
      .slice(0, EXAMPLES)
      .map(({ kind, surroundings, inId }) => ({ kind, excerpt: excerptOf(surroundings, this.#known), inId }));
    return { count: this.#seen.size, examples };
  }
}
