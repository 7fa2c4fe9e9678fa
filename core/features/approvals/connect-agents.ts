import type { EngineContext } from '#core/features/context.ts';
import { readSetting } from '#core/library/agent-settings.ts';
import { followServer } from './servers/follow.ts';

export interface AgentConnections {
  /** Joins or leaves background servers, as the library now says. */
  refresh(): void;
  close(): Promise<void>;
}

/** What a window or `serve` does for the agents that ask through a hook or a background server. */
export async function connectAgents(context: EngineContext): Promise<AgentConnections> {
  const { library, sources, command } = context;
  const followed = new Map<string, AbortController>();
  let ended: Promise<unknown> = Promise.resolve();

  if (command) await context.launcher.write().catch(console.error);

  function refresh(): void {
    for (const { name, server } of sources) {
      if (!server) continue;
      if (!readSetting(library, name, 'serverEnabled')) {
        followed.get(name)?.abort();
        followed.delete(name);
      } else if (!followed.has(name)) {
        const stop = new AbortController();
        followed.set(name, stop);
        ended = Promise.all([ended, followServer(context, name, server, stop.signal).catch(console.error)]);
      }
    }
  }

  refresh();
  return {
    refresh,
    async close() {
      for (const stop of followed.values()) stop.abort();
      await ended;
    },
  };
}
