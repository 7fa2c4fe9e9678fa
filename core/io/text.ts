// Turns the bytes of a user's file into text. Only the decoder knows what a byte-order mark looks like.

const usual = new TextDecoder('utf-8', { fatal: true });
const exact = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Drops a byte-order mark, and throws on bytes that are not UTF-8. */
export function decodeText(bytes: Uint8Array): string {
  return usual.decode(bytes);
}

/** Likewise, but it keeps the mark, for text that is written back or shown as a diff. */
export function decodeExactly(bytes: Uint8Array): string {
  return exact.decode(bytes);
}

/** For text that may still have its byte-order mark. `mark` is empty if it has none. */
export function splitMark(text: string): { mark: string; rest: string } {
  const rest = decodeText(Buffer.from(text));
  return { mark: text.slice(0, text.length - rest.length), rest };
}
