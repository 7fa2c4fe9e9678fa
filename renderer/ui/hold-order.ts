/** `ids` in the places where they were `shown`, with newcomers at the end. */
export function holdOrder(shown: string[], ids: string[]): string[] {
  return [...new Set([...shown, ...ids])];
}
