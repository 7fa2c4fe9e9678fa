/**
 * The versions that a fork may be written for: a database's `user_version`, and its checkpoints' `version`.
 * mobius has restarted its numbering before, so only an exact pair counts.
 */
const KNOWN: [schema: number, checkpoint: number][] = [
  [6, 6],
  [9, 13],
  [9, 14],
  [11, 18],
  [13, 19],
  [14, 21],
];

/** Leave `schema` out for a checkpoint file. */
export function isKnownVersion(checkpoint: unknown, schema?: unknown): boolean {
  return KNOWN.some((pair) => pair[1] === checkpoint && (schema === undefined || pair[0] === schema));
}
