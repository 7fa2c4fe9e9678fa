/** For a framework that gives an outside program no way to answer a tool call. */
export function noChannel(label: string): { obstacle: string } {
  return {
    obstacle:
      `${label} has no way to take a decision from outside, so its tool calls cannot be approved here. ` +
      'Let the host program ask through `stepback gate`, and its calls come to the inbox.',
  };
}
