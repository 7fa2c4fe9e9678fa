// The triggers that fill `usage_slots` have these numbers too, so changing one takes a migration that refills it.

/** Every time zone's midnight, and every change of a bundled price, falls between two quarters of an hour. */
export const QUARTER_MS = 15 * 60_000;
/** The quarter of a response that has no time. */
export const NO_QUARTER = -1;
/** The context sizes past which some model costs more. */
export const CONTEXT_TIERS = [524_288, 512_000, 272_000, 256_000, 200_000, 199_999, 128_000, 100_000, 32_000];
