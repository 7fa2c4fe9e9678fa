import type { AgentStatus } from '#shared/model/agent.ts';

function routesOf({ hook, server }: AgentStatus): string[] {
  const hookRuns = hook.installed && !hook.problem && !hook.awaitsTrust;
  return [hookRuns ? 'its hook' : [], server?.enabled ? 'its background server' : []].flat();
}

export function asksInInbox(agent: AgentStatus): boolean {
  return routesOf(agent).length > 0;
}

/** Null if nothing has been set up. */
export function describeSetUp(agent: AgentStatus): string | null {
  const { label, hook } = agent;
  if (asksInInbox(agent)) return `${label} asks in the inbox, through ${routesOf(agent).join(' and ')}.`;
  const remedy = hook.problem ?? `Start ${label} in a terminal once, and trust it there.`;
  return hook.installed ? `The hook is installed, but will not run. ${remedy}` : null;
}
