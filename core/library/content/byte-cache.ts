/** Keeps the most recently used buffers up to a total size, and always the latest. */
export class ByteCache {
  readonly #entries = new Map<number, Buffer>();
  readonly #maxBytes: number;
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get(key: number): Buffer | undefined {
    const bytes = this.#entries.get(key);
    if (bytes) this.set(key, bytes);
    return bytes;
  }

  set(key: number, bytes: Buffer): void {
    this.#delete(key);
    for (const oldest of this.#entries.keys()) {
      if (this.#bytes + bytes.length <= this.#maxBytes) break;
      this.#delete(oldest);
    }
    this.#entries.set(key, bytes);
    this.#bytes += bytes.length;
  }

  clear(): void {
    this.#entries.clear();
    this.#bytes = 0;
  }

  #delete(key: number): void {
    this.#bytes -= this.#entries.get(key)?.length ?? 0;
    this.#entries.delete(key);
  }
}
