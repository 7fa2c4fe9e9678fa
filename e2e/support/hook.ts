import { readFileSync } from 'node:fs';
import type { Start } from './cli.ts';
import type { ProcessOptions, Running } from './processes.ts';

/** Runs the hook in an agent's settings file as the agent does: through the system's shell. */
export function startHook(start: Start, settingsFile: string, options: ProcessOptions): Running {
  const [{ command }] = JSON.parse(readFileSync(settingsFile, 'utf8')).hooks.PermissionRequest[0].hooks;
  return start(command, [], { ...options, shell: true });
}
