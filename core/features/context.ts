import type { DecisionContext } from '#core/features/approvals/decide.ts';
import type { Library } from '#core/library/library.ts';
import type { Machine } from '#core/sources/source.ts';
import type { StoresContext } from '#core/sync/add-stores.ts';
import type { LiveSync } from '#core/sync/live-sync.ts';
import type { ApiEvent } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { LauncherStatus } from '#shared/model/installation.ts';

/** The `stepback` command: a Node, or an Electron that is told to be one, and the script that it runs. */
export interface OwnCommand {
  executable: string;
  script: string;
  /** What `script` would load for `hook run`. An agent waits for that at every step, and this starts sooner. */
  hookScript?: string;
}

/** The `stepback` command at a path that never changes. */
export interface Launcher {
  status(): LauncherStatus;
  /** Points it at this Stepback. */
  write(): Promise<void>;
  /** What an agent's settings name for Stepback to be asked. */
  hookCommand(source: string): string;
}

/** Enough for a feature that needs no source. */
export interface LibraryContext {
  library: Library;
  /** Tells this process's listeners, and other processes, of a commit. */
  announce(sessionIds: string[] | null): void;
}

/** What the API's handlers work with. */
export interface EngineContext extends LibraryContext, DecisionContext, StoresContext {
  examplesPath: string;
  command: OwnCommand | undefined;
  launcher: Launcher;
  /** Aborts when the engine begins to close. */
  closing: AbortSignal;
  machine: Machine;
  /** Set once the engine watches. */
  live: LiveSync | null;
  emit(event: ApiEvent): void;
}

export function ownCommand({ command }: EngineContext): OwnCommand {
  if (!command) throw new StepbackError('unsupported', 'This engine does not know where its command is.');
  return command;
}
