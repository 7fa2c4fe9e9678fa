import { LIMITS, tooLarge } from '#shared/limits.ts';

const NEWLINE = 0x0a;

/** Standard input, or its first line, within the limit for a line. Not `readline`, which also splits at U+2028. */
export function readInput(extent: 'all' | 'line'): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  return new Promise((resolve, reject) => {
    const finish = (): void => {
      // The stream goes on flowing, so that its end is still noticed.
      process.stdin.off('data', take);
      if (length > LIMITS.lineBytes) reject(tooLarge(LIMITS.lineBytes));
      else resolve(Buffer.concat(chunks.splice(0)));
    };
    const take = (chunk: Buffer): void => {
      const end = extent === 'line' ? chunk.indexOf(NEWLINE) : -1;
      chunks.push(end === -1 ? chunk : chunk.subarray(0, end));
      length += chunk.length;
      if (end !== -1 || length > LIMITS.lineBytes) finish();
    };
    process.stdin.on('data', take).once('end', finish).once('close', finish).once('error', reject);
  });
}
