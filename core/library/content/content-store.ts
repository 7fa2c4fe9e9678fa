import { hash } from 'node:crypto';
import { zstdCompressSync } from 'node:zlib';
import { parseJson } from '#shared/json.ts';
import type { Database } from '../database.ts';
import { byteCache } from './byte-cache.ts';
import { decodeDelta, diffBytes, encodeDelta, rebuild, type DeltaStep } from './delta.ts';
import { ALWAYS_SHARED_BYTES } from './packer.ts';
import { Packs, ZSTD_PARAMETERS, type PackPlace } from './packs.ts';
import {
  isSealed,
  packOfSealed,
  placeOfSealed,
  recordIn,
  sealedKey,
  withOnly,
  type ReadyPack,
  type SealedRecord,
} from './sealed-packs.ts';

const MIN_DELTA_BYTES = 1024;
const CACHE_BYTES = 16 * 2 ** 20;

export type Content = Uint8Array | SealedRecord;

interface RecordRow extends PackPlace {
  key: number;
  hash: Buffer | null;
  size: number;
  base: number | null;
  depth: number;
}

/** What is known of the records that a new one may resemble. */
export interface LikeRecords {
  /** The one that has its place now. */
  replaces?: number | null;
  /** No other is expected to be like it. */
  unique?: boolean;
  /** Asked for a like record only when that could pay. */
  findBase?(): number | null;
}

/** Reading a record walks its chain, so a chain may only be long where that is small beside the record itself. */
function maxDepth(size: number): number {
  return Math.max(64, size / 512);
}

/** Stores each distinct run of bytes once, and as a difference from a like record where that is much smaller. */
export class ContentStore {
  readonly #db: Database;
  readonly #packs: Packs;
  /** Recent records that a delta may build on. */
  readonly #recent = byteCache(CACHE_BYTES);

  constructor(db: Database) {
    this.#db = db;
    this.#packs = new Packs(db);
  }

  /** Returns the record's key. */
  put(content: Content, { replaces = null, unique = false, findBase }: LikeRecords = {}): number {
    if ('ordinal' in content) return this.#putSealed(content, replaces);
    const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
    const digest =
      unique && bytes.length < ALWAYS_SHARED_BYTES ? null : hash('sha256', bytes, 'buffer').subarray(0, 16);
    if (replaces !== null && this.#holds(replaces, bytes, digest)) return replaces;
    const [known] = digest ? this.#db.column<number>('SELECT key FROM records WHERE hash = ?', digest) : [];
    if (known !== undefined) return known;

    const like = bytes.length < MIN_DELTA_BYTES ? null : (replaces ?? (unique ? null : findBase?.()) ?? null);
    const base = like !== null && isSealed(like) ? null : like;
    const depth = base === null ? 0 : this.#row(base).depth + 1;
    const delta =
      base !== null && depth <= maxDepth(bytes.length) ? encodeDelta(diffBytes(this.get(base), bytes)) : null;
    const isDelta = delta !== null && delta.length < bytes.length / 2;
    const { pack, start, length } = this.#packs.append(isDelta ? delta : bytes);
    const { lastInsertRowid } = this.#db.run(
      'INSERT INTO records (hash, size, pack, start, length, base, depth) VALUES (?, ?, ?, ?, ?, ?, ?)',
      digest,
      bytes.length,
      pack,
      start,
      length,
      isDelta ? base : null,
      isDelta ? depth : 0,
    );
    const key = Number(lastInsertRowid);
    if (base !== null) this.#recent.set(key, bytes);
    return key;
  }

  #putSealed({ pack, ordinal }: SealedRecord, replaces: number | null): number {
    const isKnown =
      replaces !== null && this.#holds(replaces, recordIn(this.#packs.unpack(pack), ordinal), null);
    return isKnown ? replaces : sealedKey(this.#packs.adopt(pack), ordinal);
  }

  /** Records that `write` puts are compressed together, so that text which they share takes its space once. */
  together<Result>(write: () => Result): Result {
    return this.#packs.together(write);
  }

  /** The result may be shared with a cache: do not change it. */
  get(key: number): Buffer {
    if (isSealed(key)) {
      const { pack, ordinal } = placeOfSealed(key);
      return recordIn(this.#packs.whole(pack), ordinal);
    }
    const recent = this.#recent.get(key);
    if (recent) return recent;
    const row = this.#row(key);
    if (row.base === null) return this.#packs.read(row);
    const bytes = rebuild(row.size, this.#chain(row));
    this.#recent.set(key, bytes);
    return bytes;
  }

  /** Gives records in the form that another library's `put` takes. Sealed packs go over whole, and only once. */
  recordCopier(): (key: number) => Content {
    const copied = new Map<number, ReadyPack>();
    return (key) => {
      if (!isSealed(key)) return this.get(key);
      const place = placeOfSealed(key);
      const pack = copied.get(place.pack) ?? this.#packs.compressed(place.pack);
      copied.set(place.pack, pack);
      return { pack, ordinal: place.ordinal };
    };
  }

  /** If a sealed pack has text in any other record than these, copies it without that, and returns the copy's key. */
  copyOnly(pack: number, ordinals: ReadonlySet<number>): number | null {
    const bytes = withOnly(this.#packs.whole(pack), ordinals);
    return bytes && this.#packs.adopt({ data: zstdCompressSync(bytes, { params: ZSTD_PARAMETERS }) });
  }

  getJson<Value>(key: number): Value {
    return parseJson<Value>(this.get(key).toString());
  }

  /** Deletes every record that `liveKeys`, a query, does not select, and rewrites the packs that held one. */
  sweep(liveKeys: string): void {
    const db = this.#db;
    // The open pack may be among those that go.
    this.flush();
    db.sqlite.exec(
      `CREATE TEMP TABLE live (key INTEGER PRIMARY KEY); INSERT OR IGNORE INTO live ${liveKeys}`,
    );
    const doomed = db.column<number>(
      'SELECT DISTINCT pack FROM records WHERE key NOT IN live OR (base IS NOT NULL AND base NOT IN live)',
    );
    const survivors = db.all<RecordRow & { orphaned: number }>(
      `SELECT *, base IS NOT NULL AND base NOT IN live AS orphaned FROM records
       WHERE key IN live AND pack IN (SELECT value FROM json_each(?)) ORDER BY key`,
      JSON.stringify(doomed),
    );
    for (const { orphaned, ...row } of survivors) {
      const place = this.#packs.append(orphaned ? this.get(row.key) : this.#packs.read(row));
      db.patch('records', row, orphaned ? { ...place, base: null, depth: 0 } : place);
    }
    db.sqlite.exec(`
      DELETE FROM records WHERE key NOT IN live;
      DELETE FROM packs WHERE key NOT IN (SELECT pack FROM records UNION SELECT ${packOfSealed('key')} FROM live WHERE key < 0);
      DROP TABLE live`);
  }

  flush(): void {
    this.#packs.flush();
  }

  /** After a rollback, the keys that were handed out will be handed out again. */
  forget(): void {
    this.#packs.forget();
    this.#recent.clear();
  }

  #holds(key: number, bytes: Buffer, digest: Buffer | null): boolean {
    if (isSealed(key)) return this.get(key).equals(bytes);
    const row = this.#row(key);
    if (row.size !== bytes.length) return false;
    return row.hash && digest ? row.hash.equals(digest) : this.get(key).equals(bytes);
  }

  #row(key: number): RecordRow {
    const row = this.#db.get<RecordRow>('SELECT * FROM records WHERE key = ?', key);
    if (!row) throw new Error('A record is missing from the library.');
    return row;
  }

  *#chain(first: RecordRow): Generator<DeltaStep[]> {
    let row = first;
    while (row.base !== null) {
      yield decodeDelta(this.#packs.read(row));
      const base = this.#recent.get(row.base);
      if (base) return yield [base];
      row = this.#row(row.base);
    }
    yield [this.#packs.read(row)];
  }
}
