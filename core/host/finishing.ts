/** How long closing waits for the calls that write outside the library, such as a rewind. */
export const FINISH_TIMEOUT_MS = 120_000;

/** Waits until the calls have ended, well or badly, or their time is up. */
export async function letFinish(calls: Iterable<Promise<unknown>>): Promise<void> {
  const timeUp = Promise.withResolvers<void>();
  const timer = setTimeout(timeUp.resolve, FINISH_TIMEOUT_MS);
  await Promise.race([Promise.allSettled(calls), timeUp.promise]);
  clearTimeout(timer);
}
