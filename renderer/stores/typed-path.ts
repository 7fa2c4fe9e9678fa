/** A path as people paste it: perhaps in quotes, perhaps starting at `~`. */
export function typedPath(text: string, home: string): string {
  return text
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=$|[\\/])/, () => home);
}
