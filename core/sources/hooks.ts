import type { Hook } from './asking.ts';

/** The registry's hooks by source, without the readers: a hook starts anew for every request. */
export const HOOKS = new Map<string, () => Promise<Hook>>([
  ['claude-code', async () => (await import('./claude-code/hook.ts')).hook],
  ['codex', async () => (await import('./codex/hook.ts')).hook],
]);
