// The least that any reader of JSON Lines files must do: read them, and parse every line. Prints their number.
import { closeSync, openSync, readSync } from 'node:fs';

/** Longer than any line, and used again for every read. */
const buffer = Buffer.allocUnsafe(2 ** 26);
const READ_BYTES = 2 ** 20;

let count = 0;
for (const path of process.argv.slice(2)) {
  const file = openSync(path, 'r');
  for (let kept = 0, length; (length = readSync(file, buffer, kept, READ_BYTES, null)) > 0;) {
    const filled = buffer.subarray(0, kept + length);
    let start = 0;
    for (let end = filled.indexOf(0x0a, kept); end !== -1; end = filled.indexOf(0x0a, start)) {
      JSON.parse(filled.toString('utf8', start, end));
      [count, start] = [count + 1, end + 1];
    }
    kept = filled.length - start;
    if (start > 0) buffer.copyWithin(0, start, filled.length);
  }
  closeSync(file);
}
console.log(count);
