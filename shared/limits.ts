// What is read from outside is held to these. docs/limits.md states them for users.
import { StepbackError } from './errors.ts';

const MIB = 2 ** 20;

/** Rows in one answer of the API. */
export const MAX_PAGE_SIZE = 1000;

export const LIMITS = {
  /** One line of JSON Lines. */
  lineBytes: 64 * MIB,
  /** A JSON file or a value in a database, which often holds a whole conversation. */
  documentBytes: 256 * MIB,
  /** Levels of arrays and objects. Code that recurses has room for several times as many. */
  depth: 256,
  /** A compressed file may grow to this size, or by this factor, whichever is more. */
  decompressedBytes: 256 * MIB,
  decompressionFactor: 1000,
  /** A bundle wraps and encodes what sources accept. This is still below the longest string that V8 can hold. */
  bundleValueBytes: 500 * MIB,
  bundleDepth: 1200,
};

/** The input may well be valid, so this is never reported as a syntax error. */
export class LimitError extends StepbackError {
  constructor(message: string) {
    super('unsupported', message);
  }
}

export function tooLarge(limit: number): LimitError {
  return new LimitError(`It is over the limit of ${limit / MIB} MiB.`);
}

export function tooDeep(): LimitError {
  return new LimitError(`It is nested deeper than the limit of ${LIMITS.depth} levels.`);
}

export function checkDocumentSize(bytes: number): void {
  if (bytes > LIMITS.documentBytes) throw tooLarge(LIMITS.documentBytes);
}

export function checkDecompressedSize(bytes: number, compressedBytes: number): void {
  const limit = Math.max(LIMITS.decompressedBytes, compressedBytes * LIMITS.decompressionFactor);
  if (bytes > limit) {
    throw new LimitError(
      `It decompresses to more than the limit of ${Math.floor(limit / MIB)} MiB for a file of its size, so the rest was not read. Decompress it to have it read.`,
    );
  }
}
