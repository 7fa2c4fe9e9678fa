import { constants, createZstdCompress, type ZstdCompress } from 'node:zlib';
import { ZSTD_PARAMETERS } from './packs.ts';

/** About as many packs as a reader makes between two turns of the event loop. */
const STREAMS = 8;

/** A third less time than the default for 4% more space, with tables that stay in the processor's cache. */
const PARAMETERS = {
  ...ZSTD_PARAMETERS,
  [constants.ZSTD_c_compressionLevel]: 1,
};

function openStream(): ZstdCompress {
  // Each write is a whole frame, which is held until it is asked for.
  const options = { flush: constants.ZSTD_e_end, readableHighWaterMark: 2 ** 30 };
  return createZstdCompress({ ...options, params: PARAMETERS, chunkSize: 2 ** 20 });
}

function frameOf(stream: ZstdCompress, bytes: Uint8Array): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    stream.once('error', reject).write(bytes, (error) => {
      if (error) return reject(error);
      // A copy, because a view would take all of the stream's buffer along to another thread.
      resolve(new Uint8Array(stream.off('error', reject).read()));
    });
  });
}

/**
 * Compresses on Node's thread pool. It keeps its streams, because a new one for each pack takes as long to set
 * up and collect as the compression itself.
 */
export class Compressor {
  readonly #lanes: { stream: ZstdCompress; last: Promise<unknown> }[] = [];
  #count = 0;

  compress(bytes: Uint8Array): Promise<Uint8Array> {
    const lane = (this.#lanes[this.#count++ % STREAMS] ??= { stream: openStream(), last: Promise.resolve() });
    const frame = lane.last.then(() => frameOf(lane.stream, bytes));
    lane.last = frame;
    return frame;
  }

  close(): void {
    for (const { stream, last } of this.#lanes.splice(0))
      void Promise.allSettled([last]).then(() => stream.close());
  }
}
