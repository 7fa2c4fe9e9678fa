/** For a framework that gives an outside program no way to answer a tool call. */
export function noChannel(label: string): { obstacle: string } {
  return {
    obstacle:
      `${label} has no way to take a decision from outside, so its tool calls cannot be approved here. ` +
      'The host program would have to ask through `stepback gate`, a command that is not in this version yet.',
  };
}
