import { promisify } from 'node:util';
import { constants, zstdCompress } from 'node:zlib';
import { PACK_BYTES, ZSTD_PARAMETERS } from './packs.ts';
import { MOST_TRAILER_BYTES, seal, MOST_RECORDS, type ReadyPack, type SealedRecord } from './sealed-packs.ts';

/** Hashes fall all over their index, so each one costs its commit a page. A record this large is worth that. */
export const ALWAYS_SHARED_BYTES = 64 * 2 ** 10;
const MOST_BYTES_PER_CHARACTER = 3;
/** A pack that is all but full, then one more line and its items. */
const BUFFER_BYTES = PACK_BYTES + (1 + MOST_BYTES_PER_CHARACTER) * ALWAYS_SHARED_BYTES + MOST_TRAILER_BYTES;

const COMPRESSION = {
  // A third less time than the default level, for 4% more space.
  params: { ...ZSTD_PARAMETERS, [constants.ZSTD_c_compressionLevel]: 1 },
  chunkSize: PACK_BYTES / 2,
};

const compress = promisify(zstdCompress);

/** Makes sealed packs, away from the library's lock. They are compressed on Node's thread pool. */
export class Packer {
  /** In the packs that have ended, before compression. */
  packedBytes = 0;
  readonly #spareBuffers: Buffer[] = [];
  readonly #compressions: Promise<void>[] = [];
  #open: { pack: ReadyPack; buffer: Buffer; ends: number[] } | null = null;

  add(record: Uint8Array | string): SealedRecord {
    const { pack, buffer, ends } = (this.#open ??= {
      pack: { data: new Uint8Array() },
      buffer: this.#spareBuffers.pop() ?? Buffer.allocUnsafe(BUFFER_BYTES),
      ends: [] as number[],
    });
    const start = ends.at(-1) ?? 0;
    if (typeof record !== 'string') buffer.set(record, start);
    ends.push(start + (typeof record === 'string' ? buffer.write(record, start) : record.length));
    return { pack, ordinal: ends.length - 1 };
  }

  /** Call after each line and its items, which share a pack so that their common text takes its space once. */
  endPackIfFull(): void {
    const ends = this.#open?.ends ?? [];
    if ((ends.at(-1) ?? 0) >= PACK_BYTES || ends.length + 2 > MOST_RECORDS) this.endPack();
  }

  endPack(): void {
    if (!this.#open) return;
    const { pack, buffer, ends } = this.#open;
    this.#open = null;
    this.packedBytes += ends.at(-1) ?? 0;
    this.#compressions.push(
      compress(seal(buffer, ends), COMPRESSION).then((data) => {
        // A copy, because a view would take all of its buffer along to another thread.
        pack.data = new Uint8Array(data);
        this.#spareBuffers.push(buffer);
      }),
    );
  }

  /** Resolves when the packs that have ended since the last call have their data. */
  async compressed(): Promise<void> {
    await Promise.all(this.#compressions.splice(0));
  }
}
