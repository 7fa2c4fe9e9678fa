import { requestListener } from '#core/features/approvals/listener.ts';
import { ownCommand, type EngineContext } from '#core/features/context.ts';
import { noteSnapshots } from '#core/features/files/noting.ts';
import type { Library } from '#core/library/library.ts';
import { SOURCES } from '#core/sources/registry.ts';
import { localSyncer } from '#core/sync/local-syncer.ts';
import { thisMachine } from '#core/sync/store-access.ts';
import { workerSyncer } from '#core/sync/worker-syncer.ts';
import type { ApiEvent } from '#shared/api.ts';
import type { EngineEvents } from './engine-events.ts';
import type { EngineOptions } from './engine.ts';
import { hookCommand, launcherStatus, writeLauncher } from './launcher/launcher.ts';

/** What an engine has beside its library: the sources, and all that reads or writes their stores. */
export function openContext(
  options: EngineOptions,
  library: Library,
  events: EngineEvents,
  closing: AbortSignal,
): EngineContext {
  const { libraryPath, workerUrl, writerUrl, sources = SOURCES, machine = thisMachine() } = options;
  const emit = (event: ApiEvent): void => {
    events.tellEveryone(event);
    if (event.type === 'changed' && !closing.aborted) void noteSnapshots(context, event.sessionIds);
  };
  const parts = { library, sources, machine };
  const context: EngineContext = {
    ...parts,
    syncer: workerUrl
      ? workerSyncer(workerUrl, libraryPath, emit)
      : localSyncer({ ...parts, emit, requests: requestListener(parts) }, writerUrl),
    actor: options.actor,
    examplesPath: options.examplesPath,
    command: options.command,
    launcher: {
      status: () => launcherStatus(library.path, ownCommand(context), machine.env.PATH),
      write: async () => writeLauncher(libraryPath, ownCommand(context)),
      hookCommand: (source) => hookCommand(libraryPath, source),
    },
    closing,
    live: null,
    emit,
    announce: (sessionIds) => emit({ type: 'changed', sessionIds }),
    async storesChanged() {
      context.announce(null);
      await context.live?.refresh();
    },
  };
  return context;
}

/** Waits for the work that the context has started. */
export async function closeContext(context: EngineContext): Promise<void> {
  await context.live?.close();
  await context.syncer.close();
  await noteSnapshots(context, []);
}
