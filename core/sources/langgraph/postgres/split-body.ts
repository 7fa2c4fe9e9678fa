// The inverse of `joinBody`, for the checkpoints of a new thread.
import { hash, randomInt } from 'node:crypto';
import { membersOf, spanAt } from '#core/io/json-spans.ts';
import { headerAt, pairsIn } from '#core/io/msgpack.ts';
import { StepbackError } from '#shared/errors.ts';
import { asObject, asString, parseJson, sameJson, type Json, type JsonObject } from '#shared/json.ts';
import { decodePython, DELTA_SNAPSHOT_CODE } from '../decode/python-values.ts';
import type { CheckpointRow } from '../decode/rows.ts';
import { decodeValue } from '../decode/values.ts';
import { versionText } from './join-body.ts';

interface Value {
  channel: string;
  bytes: Buffer;
  /** What stands in the checkpoint's own row. */
  inline?: Json;
  isBlob: boolean;
}

interface Opened {
  checkpoint: JsonObject;
  values: Value[];
}

export interface NewBlob {
  channel: string;
  version: string;
  type: string;
  blob: Buffer;
}

function entriesIn(map: Buffer): [string, Buffer][] {
  return pairsIn(map).map(([key, value]) => [asString(decodePython(key)) ?? '', value]);
}

/** A number goes into a blob, since JSON would lose whether it is a float. JSONB takes no NUL. */
function pythonValue([channel, bytes]: [string, Buffer]): Value {
  const { kind, start } = headerAt(bytes);
  if (kind === 'extension' && bytes[start] === DELTA_SNAPSHOT_CODE)
    return { channel, bytes, inline: true, isBlob: true };
  const value = kind === 'text' || kind === 'constant' ? decodePython(bytes) : undefined;
  const fits = value !== undefined && !asString(value)?.includes('\0');
  return fits ? { channel, bytes, inline: value, isBlob: false } : { channel, bytes, isBlob: true };
}

function openPython(body: Buffer): Opened {
  const opened: Opened = { checkpoint: {}, values: [] };
  for (const [key, bytes] of entriesIn(body)) {
    if (key === 'channel_values') opened.values = entriesIn(bytes).map(pythonValue);
    else opened.checkpoint[key] = decodePython(bytes);
  }
  return opened;
}

function openJs(body: Buffer): Opened {
  const text = body.toString();
  const span = spanAt(text, ['channel_values']);
  const members = span ? membersOf(text, span.start) : [];
  const { channel_values: _values, ...checkpoint } = asObject(parseJson(text));
  const values = members.map(({ key, start, end }) => ({
    channel: key ?? '',
    bytes: Buffer.from(text.slice(start, end)),
    isBlob: true,
  }));
  return { checkpoint, values };
}

/** After this version, and before any that a saver would give the channel next. */
function versionAfter(version: Json): Json {
  if (typeof version === 'string') return `${version}${version.includes('.') ? '' : '.'}${randomInt(1, 1e9)}`;
  const number = Number(versionText(version));
  return number + (Math.floor(number) + 1 - number) * (0.25 + Math.random() / 2);
}

/** Splits the checkpoints of one thread. A value that an edit has made differ from its version's gets a new version. */
export class BodySplitter {
  /** For each channel's version, the version that each of its values is written under. */
  readonly #written = new Map<string, Map<string, Json>>();

  split(row: CheckpointRow): { checkpoint: JsonObject; blobs: NewBlob[] } {
    const { unreadable } = decodeValue(row);
    if (unreadable !== undefined)
      throw new StepbackError('unsupported', `Checkpoint ${row.id} cannot be copied: ${unreadable}.`);
    const type = row.type === 'msgpack' ? 'msgpack' : 'json';
    const { checkpoint, values } = type === 'msgpack' ? openPython(row.bytes) : openJs(row.bytes);
    const versions = asObject(checkpoint.channel_versions);
    const blobs: NewBlob[] = [];
    for (const { channel, bytes, isBlob } of values) {
      const stored = Object.hasOwn(versions, channel) ? versions[channel] : undefined;
      if (stored === undefined) continue;
      const key = JSON.stringify([row.namespace, channel, stored]);
      const written = this.#written.get(key) ?? new Map<string, Json>();
      const digest = hash('sha256', bytes);
      const version = written.get(digest) ?? (written.size === 0 ? stored : versionAfter(stored));
      if (isBlob && !written.has(digest))
        blobs.push({ channel, version: versionText(version), type, blob: bytes });
      this.#written.set(key, written.set(digest, version));
      versions[channel] = version;
      // A node that had seen the channel must not be started by its new version.
      for (const seen of Object.values(asObject(checkpoint.versions_seen)).map(asObject))
        if (sameJson(seen[channel], stored)) seen[channel] = version;
    }
    const inline = values.flatMap((value) =>
      value.inline === undefined ? [] : [[value.channel, value.inline]],
    );
    if (type === 'msgpack') checkpoint.channel_values = Object.fromEntries(inline);
    return { checkpoint, blobs };
  }
}
