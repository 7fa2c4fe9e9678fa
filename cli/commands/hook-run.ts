import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { runSnapshotHook } from '#core/features/snapshots/hook.ts';
import { resolveLibraryPath } from '#core/library/location.ts';
import { SNAPSHOT_HOOKS } from '#core/sources/snapshot-hooks.ts';
import { messageOf } from '#shared/errors.ts';
import { asObject, asString, parseJsonOrText } from '#shared/json.ts';
import { readInput } from '../input.ts';
import { carryOnWhenPipeCloses, printNote } from '../output.ts';
import { INSTALLATION } from '../package-folder.ts';
import type { GlobalOptions } from '../run.ts';

function tidyInBackground(libraryPath: string, root?: string): void {
  const args = [`--library=${libraryPath}`, 'snapshots', 'tidy', ...(root ? [root] : [])];
  const { executable, script } = INSTALLATION.command;
  spawn(executable, [script, ...args], {
    cwd: dirname(libraryPath),
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  })
    .on('error', () => {})
    .unref();
}

async function handle(source: string, libraryPath: string): Promise<void> {
  // Read even if there is nothing to do: an agent reports a hook that leaves its input unread.
  const bytes = await readInput('all');
  const [hook, input] = [SNAPSHOT_HOOKS.get(source), parseJsonOrText(bytes.toString())];
  if (!hook?.events.includes(asString(asObject(input).hook_event_name) ?? ''))
    return (await import('./hook-ask.ts')).answer(source, libraryPath, bytes);
  const inBackground = (root?: string): void => tidyInBackground(libraryPath, root);
  await runSnapshotHook({ path: libraryPath }, { source, event: hook.read(input), inBackground });
  // A git that hangs must not hold the agent.
  process.exit(0);
}

/** What an agent runs for each event. Whatever goes wrong, it prints nothing for the agent and exits with 0. */
export async function hookRun(source: string, options: GlobalOptions): Promise<void> {
  carryOnWhenPipeCloses();
  try {
    await handle(source, resolveLibraryPath(options.library));
  } catch (error) {
    printNote(`stepback: ${messageOf(error)}`);
  }
}
