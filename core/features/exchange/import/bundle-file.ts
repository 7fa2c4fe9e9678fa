import type { z } from 'zod';
import { fitShape } from '#core/io/shape.ts';
import { BUNDLE_FORMAT } from '#core/sync/bundle-opening.ts';
import { messageOf } from '#shared/errors.ts';
import { asNumber, isJsonObject, type Json, type JsonObject } from '#shared/json.ts';
import { BUNDLE_VERSION, UPGRADES } from '../bundle/format.ts';
import {
  bundleHead,
  ENTRIES,
  sessionHead,
  type BundleEntry,
  type ListName,
  type SessionHead,
} from '../bundle/schema.ts';
import { JsonCursor } from './json-cursor.ts';

const NOT_A_BUNDLE = 'This is not a Stepback bundle. If an agent wrote it, add it as a store instead.';

export interface BundledSession {
  head: SessionHead;
  /** Such as `sessions[0]`, for messages. */
  place: string;
  /** Where each of its lists begins in the file. */
  lists: Map<string, number>;
}

/** Names the place in the bundle in whatever `action` throws. */
export function at<Result>(place: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new Error(`${place}: ${messageOf(error)}`, { cause: error });
  }
}

/** The value as it was written, since a schema gives back its keys in another order. */
function checked<Schema extends z.ZodObject>(schema: Schema, value: Json, what: string): z.output<Schema> {
  const fit = fitShape(schema, value, what);
  if (!fit.fits) throw new Error(fit.nearMiss);
  return value as z.output<Schema>;
}

/** A bundle, read an entry at a time. The order of its keys does not matter. */
export class BundleFile {
  readonly #cursor: JsonCursor;
  readonly #giveWay: () => Promise<void>;
  #version = BUNDLE_VERSION;

  constructor(file: number, giveWay: () => Promise<void>) {
    this.#cursor = new JsonCursor(file);
    this.#giveWay = giveWay;
  }

  get offset(): number {
    return this.#cursor.offset;
  }

  /** A part as today's version has it. What is not an object is left for the schema to refuse. */
  #upgraded(part: 'bundle' | 'session' | ListName, value: Json): Json {
    if (!isJsonObject(value)) return value;
    return UPGRADES.slice(this.#version - 1).reduce((older, step) => step[part]?.(older) ?? older, value);
  }

  async #outlineSession(place: string): Promise<{ head: JsonObject; lists: Map<string, number> }> {
    const cursor = this.#cursor;
    const [head, lists] = [new Map<string, Json>(), new Map<string, number>()];
    for (const key of cursor.keys()) {
      if (!Object.hasOwn(ENTRIES, key)) {
        head.set(
          key,
          at(`${place}.${key}`, () => cursor.value()),
        );
        continue;
      }
      lists.set(key, cursor.offset);
      for (const index of cursor.elements()) {
        at(`${place}.${key}[${index}]`, () => cursor.skip());
        await this.#giveWay();
      }
    }
    return { head: Object.fromEntries(head), lists };
  }

  /** One pass over the whole file, which keeps only the sessions' own facts. */
  async outline(): Promise<BundledSession[]> {
    const cursor = this.#cursor;
    const first = cursor.peek();
    if (first === '') throw new Error('It is empty.');
    if (first !== '{') throw new Error(NOT_A_BUNDLE);

    const top = new Map<string, Json>();
    let sessions: { head: JsonObject; lists: Map<string, number> }[] | undefined;
    for (const key of cursor.keys()) {
      if (key === 'sessions' && cursor.peek() === '[') {
        sessions = [];
        for (const index of cursor.elements())
          sessions.push(await this.#outlineSession(`sessions[${index}]`));
      } else top.set(key, cursor.value());
      // Said at once, since a newer bundle may be laid out in any way.
      const version = asNumber(top.get('version')) ?? 0;
      if (top.get('format') === BUNDLE_FORMAT && version > BUNDLE_VERSION) {
        throw new Error(
          `This bundle was written by a newer Stepback (version ${version}; this one reads up to ${BUNDLE_VERSION}). Update Stepback to import it.`,
        );
      }
    }
    if (top.get('format') !== BUNDLE_FORMAT) throw new Error(NOT_A_BUNDLE);
    if (cursor.peek() !== '')
      throw new Error(`Something follows the end of the bundle, at byte ${cursor.offset}.`);
    const version = asNumber(top.get('version')) ?? 0;
    if (Number.isInteger(version) && version >= 1) {
      this.#version = version;
      top.set('version', BUNDLE_VERSION);
    }
    checked(bundleHead, this.#upgraded('bundle', Object.fromEntries(top)), 'a bundle');
    if (!sessions) throw new Error('It has no list of "sessions".');

    return sessions.map(({ head, lists }, index) => {
      const place = `sessions[${index}]`;
      const missing = Object.keys(ENTRIES).find((list) => !lists.has(list));
      if (missing) throw new Error(`${place}: "${missing}" is missing.`);
      return {
        head: at(place, () => checked(sessionHead, this.#upgraded('session', head), 'a session')),
        place,
        lists,
      };
    });
  }

  /** One list at a time: they share a cursor. */
  async *entries<List extends ListName>(
    { place: session, lists }: BundledSession,
    list: List,
  ): AsyncGenerator<{ entry: BundleEntry<List>; place: string }> {
    const cursor = this.#cursor;
    cursor.offset = lists.get(list) ?? 0;
    for (const index of cursor.elements()) {
      const place = `${session}.${list}[${index}]`;
      const entry = at(place, () =>
        checked(ENTRIES[list], this.#upgraded(list, cursor.value()), `one of a session's ${list}`),
      );
      yield { entry: entry as BundleEntry<List>, place };
      await this.#giveWay();
    }
  }
}
