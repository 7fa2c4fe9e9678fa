/** Bytes of its own, or a stretch of the base. */
export type DeltaStep = Buffer | { start: number; length: number };

const PROBE_BYTES = 32;
/** Shorter matches are boilerplate, which compression handles, and would splinter every later read. */
const MIN_MATCH_BYTES = 128;
const WHOLE_BASE_SEARCHES = 64;
const NEARBY_BYTES = 4096;
/** A search of the whole base waits until the unmatched stretch is about this share of it. */
const WORTH_A_SEARCH = 1 / 128;

function matchForwards(base: Buffer, baseAt: number, target: Buffer, targetAt: number): number {
  const limit = Math.min(base.length - baseAt, target.length - targetAt);
  let length = 0;
  for (let block = 1 << 16; block >= 1; block >>= 4) {
    while (
      length + block <= limit &&
      base.compare(
        target,
        targetAt + length,
        targetAt + length + block,
        baseAt + length,
        baseAt + length + block,
      ) === 0
    ) {
      length += block;
    }
  }
  return length;
}

/**
 * Describes `target` as stretches of `base` and new bytes. It is built for a document that repeats its
 * predecessor with a few changes, and takes time in step with the size whatever the input.
 */
export function diffBytes(base: Buffer, target: Buffer): DeltaStep[] {
  const steps: DeltaStep[] = [];
  let searchesLeft = WHOLE_BASE_SEARCHES;
  let [covered, baseEnd] = [0, 0];

  const find = (probe: Buffer, stride: number): number => {
    const nearby = base.subarray(baseEnd, baseEnd + NEARBY_BYTES).indexOf(probe);
    if (nearby !== -1) return baseEnd + nearby;
    return stride >= base.length * WORTH_A_SEARCH && searchesLeft-- > 0 ? base.indexOf(probe) : -1;
  };

  // The stride doubles through new content; matching backwards recovers what it jumped over.
  for (let at = 0, stride = PROBE_BYTES; at + PROBE_BYTES <= target.length;) {
    const found = find(target.subarray(at, at + PROBE_BYTES), stride);
    let before = 0;
    while (before < Math.min(found, at - covered) && base[found - before - 1] === target[at - before - 1])
      before++;
    const length = found === -1 ? 0 : before + matchForwards(base, found, target, at);
    if (length < MIN_MATCH_BYTES) {
      at += stride;
      stride *= 2;
      continue;
    }
    if (at - before > covered) steps.push(target.subarray(covered, at - before));
    steps.push({ start: found - before, length });
    baseEnd = found - before + length;
    at = covered = at - before + length;
    stride = PROBE_BYTES;
  }
  if (covered < target.length) steps.push(target.subarray(covered));
  return steps;
}

// Each step is two 32-bit numbers, a start and a length. A start of OWN_BYTES means that the bytes follow.
const OWN_BYTES = 0xff_ff_ff_ff;
const HEADER_BYTES = 8;

export function encodeDelta(steps: DeltaStep[]): Buffer {
  return Buffer.concat(
    steps.flatMap((step) => {
      const header = Buffer.alloc(HEADER_BYTES);
      header.writeUInt32LE(Buffer.isBuffer(step) ? OWN_BYTES : step.start, 0);
      header.writeUInt32LE(step.length, 4);
      return Buffer.isBuffer(step) ? [header, step] : [header];
    }),
  );
}

export function decodeDelta(bytes: Buffer): DeltaStep[] {
  const steps: DeltaStep[] = [];
  for (let at = 0; at < bytes.length;) {
    const [start, length] = [bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4)];
    at += HEADER_BYTES;
    steps.push(start === OWN_BYTES ? bytes.subarray(at, (at += length)) : { start, length });
  }
  return steps;
}

/**
 * Rebuilds a document from its delta, its base's delta, and so on down to one that is a single buffer.
 * Only the gaps are passed down, so no document in between is ever built.
 */
export function rebuild(size: number, chain: Iterable<DeltaStep[]>): Buffer {
  const result = Buffer.allocUnsafe(size);
  let gaps = [{ start: 0, length: size, resultAt: 0 }];
  for (const steps of chain) {
    const remaining: typeof gaps = [];
    let [first, firstAt] = [0, 0];
    for (const gap of gaps.sort((left, right) => left.start - right.start)) {
      for (let index = first, stepAt = firstAt; stepAt < gap.start + gap.length; index++) {
        const step = steps[index];
        if (!step) throw new Error('A record in the library is damaged.');
        const from = Math.max(gap.start, stepAt);
        const length = Math.min(gap.start + gap.length, stepAt + step.length) - from;
        const [inStep, resultAt] = [from - stepAt, gap.resultAt + from - gap.start];
        stepAt += step.length;
        if (length <= 0) [first, firstAt] = [index + 1, stepAt];
        else if (Buffer.isBuffer(step)) step.copy(result, resultAt, inStep, inStep + length);
        else remaining.push({ start: step.start + inStep, length, resultAt });
      }
    }
    gaps = remaining;
    if (gaps.length === 0) return result;
  }
  throw new Error('A record in the library is damaged.');
}
