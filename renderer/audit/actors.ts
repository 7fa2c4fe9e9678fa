const NAMES = new Map([
  ['window', 'you, in the window'],
  ['serve', 'you, in a browser'],
  ['cli', 'you, on the command line'],
  ['sync', 'Stepback'],
]);

/** A rule, a gate or a hook goes by its own name. */
export function describeActor(actor: string): string {
  return NAMES.get(actor) ?? actor;
}
