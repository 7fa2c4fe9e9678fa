// Each block of a response is a line of its own. Their `message.id` says which belong together, unless it comes
// from a gateway that gives every response the same one.
import { asNumber, asObject, asString } from '#shared/json.ts';
import type { TranscriptEntry } from './entry.ts';
import type { OpenResponse } from './state.ts';
import { chargesOf, isOpeningCount, usageOf, writtenIn, type Charge } from './usage.ts';

/** Whether it looks random, and so can stand for its response in every session. */
function isUnique(id: string): boolean {
  return id.length >= 20 && new Set(id).size >= 10;
}

function requestOf({ value }: TranscriptEntry): string | null {
  return asString(value.requestRef ?? value.requestId) || null;
}

function contextOf({ message }: TranscriptEntry): number {
  const { input, cacheRead, cacheWrite } = usageOf(message.usage);
  return input + cacheRead + cacheWrite;
}

/** Results can fall between the lines of one response, but a later request always reads more. */
export function continues(open: OpenResponse, entry: TranscriptEntry, isSameStep: boolean): boolean {
  const [request, context] = [requestOf(entry), contextOf(entry)];
  if (entry.message.id !== open.id || (request ?? open.request) !== (open.request ?? request)) return false;
  if (isSameStep && !open.answered) return true;
  if (!isSameStep && !isUnique(open.id)) return false;
  if (context === open.context) return context > 0 || !open.stopped;
  // The counts that close a stream may correct those that opened it.
  return !open.stopped && (open.context === 0 || (isUnique(open.id) && Boolean(entry.message.stop_reason)));
}

export function openResponse(entry: TranscriptEntry, step: string, last: OpenResponse | null): OpenResponse {
  const id = asString(entry.message.id) ?? step;
  // A fork keeps the line's uuid, or says what it was.
  const line = asString(asObject(entry.value.forkedFrom).messageUuid) ?? step;
  const isOwn = id.endsWith(`:${line}`) || (isUnique(id) && id !== last?.id);
  return {
    id,
    key: isOwn ? id : `${id}:${line}`,
    step,
    request: null,
    context: 0,
    stopped: false,
    answered: false,
    output: 0,
    written: 0,
    undercounted: false,
  };
}

export function noteResponseLine(open: OpenResponse, entry: TranscriptEntry, step: string): void {
  open.step = step;
  open.request ??= requestOf(entry);
  open.context = contextOf(entry);
  open.stopped ||= Boolean(entry.message.stop_reason);
  open.answered = false;
}

/** Every line of a response repeats its usage, and the last one with the most output is right. */
export function chargeResponse(open: OpenResponse, { message, blocks, value }: TranscriptEntry): Charge[] {
  const { output } = usageOf(message.usage);
  const charges = chargesOf(open.key, message, asNumber(value.costUSD));
  open.written += writtenIn(blocks);
  if (!charges[0] || output < open.output) return [];
  open.output = output;
  open.undercounted = isOpeningCount(output, open.written, open.stopped);
  if (open.undercounted) charges[0].doubt ??= 'lower-bound';
  return charges;
}
