// The least that any reader of a JSON Lines file must do: read it, and parse every line. Prints their number.
import { createReadStream } from 'node:fs';

let count = 0;
let pieces: Buffer[] = [];
for await (const chunk of createReadStream(process.argv[2] ?? '', {
  highWaterMark: 2 ** 20,
}) as AsyncIterable<Buffer>) {
  let start = 0;
  for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
    const piece = chunk.subarray(start, end);
    JSON.parse((pieces.length > 0 ? Buffer.concat([...pieces, piece]) : piece).toString());
    [count, pieces, start] = [count + 1, [], end + 1];
  }
  pieces.push(chunk.subarray(start));
}
console.log(count);
