// The least that any reader of JSON Lines files must do: read them, and parse every line. Prints their number.
import { createReadStream } from 'node:fs';

let count = 0;
for (const path of process.argv.slice(2)) {
  let pieces: Buffer[] = [];
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
      const piece = chunk.subarray(start, end);
      JSON.parse((pieces.length > 0 ? Buffer.concat([...pieces, piece]) : piece).toString());
      [count, pieces, start] = [count + 1, [], end + 1];
    }
    pieces.push(chunk.subarray(start));
  }
}
console.log(count);
