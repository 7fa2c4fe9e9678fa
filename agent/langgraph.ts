import { resolve } from 'node:path';
import type { Graph, ThreadOptions } from './api.d.ts';
import { runCommand, timeoutFlags } from './command.ts';

function isInterrupted(output: unknown): boolean {
  const interrupts = (output as { __interrupt__?: unknown[] } | null)?.__interrupt__;
  return (interrupts?.length ?? 0) > 0;
}

export async function invokeWithApprovals<Config extends { configurable?: { thread_id?: unknown } }, Output>(
  graph: Graph<Config, Output>,
  input: unknown,
  config: Config,
  options: ThreadOptions,
): Promise<Output> {
  const thread = config.configurable?.thread_id;
  if (thread === undefined) throw new TypeError('The config needs a configurable.thread_id.');
  const wait = [
    'wait',
    `--store=${resolve(options.database)}`,
    '--answered',
    ...timeoutFlags(options),
    '--',
    String(thread),
  ];
  let output = await graph.invoke(input as never, config);
  while (isInterrupted(output)) {
    const { succeeded, notes } = await runCommand(options, wait);
    if (!succeeded)
      throw new Error(`The thread "${String(thread)}" got no answer. ${notes.trim().split('\n').at(-1)}`);
    output = await graph.invoke(null as never, config);
  }
  return output;
}
