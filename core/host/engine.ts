import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { AskerWatch, checkAskers } from '#core/features/approvals/direct/askers.ts';
import { registerViewer } from '#core/features/approvals/direct/viewers.ts';
import { requestListener } from '#core/features/approvals/listener.ts';
import { ownCommand, type EngineContext, type OwnCommand } from '#core/features/context.ts';
import { exportStream, type ExportStream } from '#core/features/exchange/export.ts';
import { noteSnapshots } from '#core/features/files/noting.ts';
import { explained } from '#core/library/damage.ts';
import { Library } from '#core/library/library.ts';
import { countUnindexed } from '#core/library/search/queue.ts';
import { sendSignal, watchSignals } from '#core/library/signal.ts';
import { isPurgeDue } from '#core/library/write/purge.ts';
import { SOURCES } from '#core/sources/registry.ts';
import type { Machine, Source } from '#core/sources/source.ts';
import { catchUp } from '#core/sync/add-stores.ts';
import { localSyncer } from '#core/sync/local-syncer.ts';
import { thisMachine } from '#core/sync/store-access.ts';
import { workerSyncer } from '#core/sync/worker-syncer.ts';
import { ENGINE_METHODS, type ApiEvent, type EngineMethod, type Input, type Result } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { ExportFormat } from '#shared/model/export-formats.ts';
import { registerFeatures } from './features.ts';
import { hookCommand, launcherStatus, writeLauncher } from './launcher/launcher.ts';
import { QueryThreads } from './query-threads.ts';
import { QuietWatch } from './quiet-watch.ts';

export interface EngineOptions {
  libraryPath: string;
  /** The shipped `examples` folder. */
  examplesPath: string;
  /** For the demo and the launcher. */
  command?: OwnCommand;
  /** Who the audit names for decisions made through this engine. */
  actor: string;
  /** A person sees this engine's inbox, so hooks wait for as long as it watches. */
  attended?: boolean;
  /** The built `worker.ts`. Without it, this thread also reads the stores and answers the heavy methods. */
  workerUrl?: URL;
  machine?: Machine;
  sources?: readonly Source[];
}

/** The one API. The window and the command line are adapters over it. */
export interface Engine {
  /** A heavy read that another thread answers gives up when `signal` aborts. */
  call<Name extends EngineMethod>(
    method: Name,
    input: Input<Name>,
    signal?: AbortSignal,
  ): Promise<Result<Name>>;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: ApiEvent) => void): () => void;
  /** Follows the stores and other processes from now on. */
  watch(): Promise<void>;
  exportChunks(id: string | string[], format: ExportFormat, options?: { redact?: boolean }): ExportStream;
  close(): Promise<void>;
}

function checkInput(method: string, input: unknown): unknown {
  if (!Object.hasOwn(ENGINE_METHODS, method))
    throw new StepbackError('invalid', `There is no method "${method}".`);
  const checked = ENGINE_METHODS[method as EngineMethod].input.safeParse(input);
  if (!checked.success)
    throw new StepbackError('invalid', `Bad input for ${method}:\n${z.prettifyError(checked.error)}`);
  return checked.data;
}

export function openEngine(options: EngineOptions): Engine {
  const { libraryPath, examplesPath, actor, workerUrl, sources = SOURCES, machine = thisMachine() } = options;
  const library = new Library(libraryPath);
  const self = randomUUID();
  const listeners = new Set<(event: ApiEvent) => void>();
  const ending = new AbortController();
  /** What watching has started, even if it then failed. */
  const stops: (() => unknown)[] = [];
  let watching: Promise<void> | undefined;
  let upgrading: Promise<void> | undefined;
  let closing: Promise<void> | undefined;

  const tell = (event: ApiEvent): void => listeners.forEach((listener) => listener(event));
  const emit = (event: ApiEvent): void => {
    if (event.type === 'changed') sendSignal(libraryPath, self);
    tell(event);
    if (event.type === 'changed' && !closing) void noteSnapshots(context, event.sessionIds);
  };
  const syncContext = {
    library,
    sources,
    machine,
    emit,
    requests: requestListener({ library, sources, machine }),
  };
  const syncer = workerUrl ? workerSyncer(workerUrl, libraryPath, emit) : localSyncer(syncContext);
  const queries = workerUrl && new QueryThreads(workerUrl, { libraryPath, examplesPath, actor }, tell);

  const context: EngineContext = {
    library,
    sources,
    syncer,
    actor,
    examplesPath,
    command: options.command,
    launcher: {
      status: () => launcherStatus(library.path, ownCommand(context), context.machine.env.PATH),
      write: async () => writeLauncher(libraryPath, ownCommand(context)),
      hookCommand: (source) => hookCommand(libraryPath, source),
    },
    closing: ending.signal,
    live: null,
    machine,
    emit,
    announce: (sessionIds) => emit({ type: 'changed', sessionIds }),
    async storesChanged() {
      context.announce(null);
      await context.live?.refresh();
    },
  };
  const handlers = registerFeatures(context);

  async function upgrade(): Promise<void> {
    // This removes a copy that a kill left behind, and needs no thread.
    if (library.isHistoryCurrent) return library.migrateHistory();
    const progress = { storeId: libraryPath, path: libraryPath, done: 0, total: 0, checkpoints: 0 };
    const report = (finished: boolean): void =>
      tell({ type: 'progress', progress: { ...progress, activity: 'upgrade', finished } });
    report(false);
    await syncer.migrate().finally(() => report(true));
    await context.storesChanged();
  }
  const upgraded = (): Promise<void> => (upgrading ??= upgrade());

  async function keepIndexed(): Promise<void> {
    try {
      if (closing || !library.isHistoryCurrent) return;
      if (countUnindexed(library) > 0 || isPurgeDue(library)) await syncer.index();
    } catch {
      // The steps stay queued, and `search.finishIndex` gives the reason.
    }
  }

  async function startWatching(): Promise<void> {
    // Loaded on demand: most commands never watch.
    const { LiveSync } = await import('#core/sync/live-sync.ts');
    const live = (context.live = new LiveSync(syncContext, syncer));
    const stop = watchSignals(library, self, () => {
      tell({ type: 'changed', sessionIds: null });
      void live.refresh();
    });
    const askers = new AskerWatch(library, context.announce);
    stops.push(stop, () => askers.close());
    const agents = options.attended
      ? await (await import('#core/features/approvals/connect-agents.ts')).connectAgents(context)
      : null;
    const followAskers = ({ type }: ApiEvent): void => {
      if (type !== 'changed') return;
      askers.refresh();
      agents?.refresh();
    };
    listeners.add(followAskers);
    stops.push(
      () => listeners.delete(followAskers),
      () => agents?.close(),
    );
    askers.refresh();
    const quiet = new QuietWatch(library, (sessionIds) => tell({ type: 'changed', sessionIds }));
    stops.push(() => quiet.close());
    quiet.refresh();
    listeners.add(({ type }) => {
      if (type !== 'changed' || closing) return;
      quiet.refresh();
      void keepIndexed();
    });
    await Promise.all([
      options.attended && registerViewer(library).then((leave) => stops.push(leave)),
      live.refresh(),
    ]);
    void keepIndexed();
    // Every call that needs the history says why it failed.
    upgraded()
      .then(() => closing ?? catchUp(context))
      .catch(() => {});
  }

  async function close(): Promise<void> {
    ending.abort();
    await watching?.catch(() => {});
    await Promise.all([queries?.close(), ...stops.map((stop) => stop())]);
    await context.live?.close();
    await syncer.close();
    await noteSnapshots(context, []);
    library.close();
  }

  return {
    async call(method, input, signal) {
      const checked = checkInput(method, input);
      const { effect, follows, isHeavy } = ENGINE_METHODS[method];
      library.requireInPlace();
      // An agent that waits is shown and answered while the history is being upgraded.
      if (effect !== 'decides' && follows !== 'approvals') await upgraded();
      if (isHeavy && queries) return (await queries.call(method, input, signal)) as Result<typeof method>;
      // An engine that does not watch has not seen which askers have died.
      if (!watching && (follows === 'approvals' || follows === 'statuses')) {
        const abandoned = await checkAskers(library);
        if (abandoned.length > 0) context.announce(abandoned);
      }
      try {
        return await (handlers[method] as (input: unknown) => Result<typeof method>)(checked);
      } catch (error) {
        throw explained(libraryPath, error);
      }
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async watch() {
      await (watching ??= startWatching());
    },
    exportChunks: (id, format, { redact = false } = {}) =>
      exportStream(libraryPath, sources, { id, format, redact }),
    close: () => (closing ??= close()),
  };
}
