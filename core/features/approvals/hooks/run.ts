import { homedir } from 'node:os';
import type { Library } from '#core/library/library.ts';
import { projectOf } from '#core/library/write/project.ts';
import type { AgentRequest, Hook } from '#core/sources/asking.ts';
import type { Json } from '#shared/json.ts';
import { ask, GiveUp, reportLost } from '../direct/ask.ts';
import { untilNoViewer } from '../direct/viewers.ts';

const ACTOR = 'hook';

export interface HookRun {
  source: string;
  hook: Hook;
  input: Json;
  /** Aborts when the agent no longer waits. */
  signal: AbortSignal;
  /** Gives the agent its answer, or throws. */
  send(reply: Json): Promise<void>;
}

function requestIn(hook: Hook, input: Json): AgentRequest {
  const request = hook.read(input);
  if (request.call.form) return request;
  const suggestions = hook.suggestionsIn?.(input, {
    home: homedir(),
    platform: process.platform,
    env: process.env,
    projectOf: (folder) => projectOf(folder).project,
  });
  return suggestions?.length ? { ...request, call: { ...request.call, suggestions } } : request;
}

/** Asks for as long as a window or `serve` is open. Without a decision, nothing is sent. */
export async function runHook(
  library: Library,
  { source, hook, input, signal, send }: HookRun,
): Promise<void> {
  const request = requestIn(hook, input);
  const alone = new AbortController();
  const giveUp = (): void =>
    alone.abort(new GiveUp('expired', 'Stepback closed, and left it to the terminal.'));
  const watching = untilNoViewer(library, alone.signal).then(giveUp, giveUp);
  try {
    const { id, decision } = await ask(
      library,
      { ...request, source, terminal: true },
      { actor: ACTOR, signal: AbortSignal.any([signal, alone.signal]) },
    );
    if (!decision) return;
    // A decision holds only a suggestion's number. What goes back is what this process was given.
    await send(hook.reply(request.call, decision)).catch(() =>
      reportLost(library, id, ACTOR, 'The agent no longer waited for the hook.'),
    );
  } finally {
    alone.abort();
    await watching;
  }
}
