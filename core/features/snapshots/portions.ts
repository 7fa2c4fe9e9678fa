const PORTION_BYTES = 32_000_000;

/** Splits files into portions whose blobs fit in memory together. */
export function* portionsOf<File>(
  files: File[],
  sizeOf: (file: File) => number,
  maxFiles = Infinity,
): Generator<File[]> {
  let [portion, bytes] = [[] as File[], 0];
  for (const file of files) {
    portion.push(file);
    bytes += sizeOf(file);
    if (bytes < PORTION_BYTES && portion.length < maxFiles) continue;
    yield portion;
    [portion, bytes] = [[], 0];
  }
  if (portion.length > 0) yield portion;
}
