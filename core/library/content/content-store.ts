import { hash } from 'node:crypto';
import { parseJson } from '#shared/json.ts';
import type { Database } from '../database.ts';
import { ByteCache } from './byte-cache.ts';
import { decodeDelta, diffBytes, encodeDelta, rebuild, type DeltaStep } from './delta.ts';
import { Packs, type PackPlace } from './packs.ts';

const MIN_DELTA_BYTES = 1024;
const CACHE_BYTES = 16 * 2 ** 20;

interface RecordRow extends PackPlace {
  key: number;
  size: number;
  base: number | null;
  depth: number;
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
  readonly #recent = new ByteCache(CACHE_BYTES);

  constructor(db: Database) {
    this.#db = db;
    this.#packs = new Packs(db);
  }

  /** Returns the record's key. `findBase` is asked for a like record only when that could pay. */
  put(content: Uint8Array, findBase: () => number | null): number {
    const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
    const digest = hash('sha256', bytes, 'buffer').subarray(0, 16);
    const [known] = this.#db.column<number>('SELECT key FROM records WHERE hash = ?', digest);
    if (known !== undefined) return known;

    const base = bytes.length >= MIN_DELTA_BYTES ? findBase() : null;
    const depth = base === null ? 0 : this.#row(base).depth + 1;
    const delta =
      base !== null && depth <= maxDepth(bytes.length) ? encodeDelta(diffBytes(this.get(base), bytes)) : null;
    const stored =
      delta && delta.length < bytes.length / 2
        ? { ...this.#packs.append(delta), base, depth }
        : { ...this.#packs.append(bytes), base: null, depth: 0 };
    const key = this.#db.insert('records', { hash: digest, size: bytes.length, ...stored });
    if (base !== null) this.#recent.set(key, bytes);
    return key;
  }

  putJson(value: unknown, findBase: () => number | null): number {
    return this.put(Buffer.from(JSON.stringify(value)), findBase);
  }

  /** The result may be shared with a cache: do not change it. */
  get(key: number): Buffer {
    const recent = this.#recent.get(key);
    if (recent) return recent;
    const row = this.#row(key);
    if (row.base === null) return this.#packs.read(row);
    const bytes = rebuild(row.size, this.#chain(row));
    this.#recent.set(key, bytes);
    return bytes;
  }

  getJson<Value>(key: number): Value {
    return parseJson<Value>(this.get(key).toString());
  }

  /** Deletes every record that `liveKeys`, a query, does not select, and rewrites the packs that held one. */
  sweep(liveKeys: string): void {
    const db = this.#db;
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
    db.sqlite.exec('DELETE FROM records WHERE key NOT IN live; DROP TABLE live');
    db.run('DELETE FROM packs WHERE key IN (SELECT value FROM json_each(?))', JSON.stringify(doomed));
  }

  flush(): void {
    this.#packs.flush();
  }

  /** After a rollback, the keys that were handed out will be handed out again. */
  forget(): void {
    this.#packs.forget();
    this.#recent.clear();
  }

  #row(key: number): RecordRow {
    const row = this.#db.get<RecordRow>(
      'SELECT key, size, pack, start, length, base, depth FROM records WHERE key = ?',
      key,
    );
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
