import { z } from 'zod';
import type { EngineContext, OwnCommand } from '#core/features/context.ts';
import type { ExportStream } from '#core/features/exchange/export.ts';
import { explained } from '#core/library/damage.ts';
import { Library } from '#core/library/library.ts';
import type { Machine, Source } from '#core/sources/source.ts';
import { ENGINE_METHODS, type ApiEvent, type EngineMethod, type Input, type Result } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { ExportFormat } from '#shared/model/export-formats.ts';
import { EngineEvents } from './engine-events.ts';
import { registerFeatures } from './features.ts';
import { letFinish } from './finishing.ts';
import { QueryThreads } from './query-threads.ts';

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
  /** The same, for an engine that keeps no thread free. It starts one only to write a large import. */
  writerUrl?: URL;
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
  exportChunks(
    id: string | string[],
    format: ExportFormat,
    options?: { redact?: boolean },
  ): Promise<ExportStream>;
  /** First lets the calls that are writing outside the library finish. */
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
  const { libraryPath, examplesPath, actor, workerUrl, attended = false } = options;
  const library = new Library(libraryPath);
  const events = new EngineEvents(libraryPath);
  const queries =
    workerUrl && new QueryThreads(workerUrl, { libraryPath, examplesPath, actor }, events.tellListeners);
  const ending = new AbortController();
  /** What watching has started, even if it then failed. */
  const stops: (() => unknown)[] = [];
  const writing = new Set<Promise<unknown>>();
  let context: Promise<EngineContext> | undefined;
  let watching: Promise<void> | undefined;
  let upgrading: Promise<void> | undefined;
  let closing: Promise<void> | undefined;

  const whole = (): Promise<EngineContext> =>
    (context ??= import('./engine-context.ts').then(({ openContext }) =>
      openContext(options, library, events, ending.signal),
    ));
  const announce = (sessionIds: string[] | null): void =>
    events.tellEveryone({ type: 'changed', sessionIds });
  const features = registerFeatures({ ofLibrary: { library, announce }, whole });

  async function upgrade(): Promise<void> {
    // This removes a copy that a kill left behind, and needs no thread.
    if (library.isHistoryCurrent) return library.migrateHistory();
    const { syncer, storesChanged } = await whole();
    const progress = { storeId: libraryPath, path: libraryPath, done: 0, total: 0, checkpoints: 0 };
    const report = (finished: boolean): void =>
      events.tellListeners({ type: 'progress', progress: { ...progress, activity: 'upgrade', finished } });
    report(false);
    await syncer.migrate().finally(() => report(true));
    await storesChanged();
  }
  const upgraded = (): Promise<void> => (upgrading ??= upgrade());

  async function watch(): Promise<void> {
    const { startWatching } = await import('./watching.ts');
    await startWatching(await whole(), { events, attended, upgraded, onClose: (stop) => stops.push(stop) });
    // An engine that watches stays open, and an update may replace its files meanwhile.
    await Promise.all(Object.values(features).map((load) => load()));
  }

  /** An engine that does not watch has not seen which askers have died. */
  async function noticeDeadAskers(): Promise<void> {
    const abandoned = await (await import('#core/features/approvals/direct/askers.ts')).checkAskers(library);
    if (abandoned.length > 0) announce(abandoned);
  }

  async function answer<Name extends EngineMethod>(
    method: Name,
    input: Input<Name>,
    checked: unknown,
    signal?: AbortSignal,
  ): Promise<Result<Name>> {
    const { effect, follows, isHeavy } = ENGINE_METHODS[method];
    library.requireInPlace();
    // An agent that waits is shown and answered while the history is being upgraded.
    if (effect !== 'decides' && follows !== 'approvals') await upgraded();
    if (isHeavy && queries) return (await queries.call(method, input, signal)) as Result<Name>;
    if (!watching && (follows === 'approvals' || follows === 'statuses')) await noticeDeadAskers();
    const handler = (await features[method]())[method] as (input: unknown) => Result<Name>;
    try {
      return await handler(checked);
    } catch (error) {
      throw explained(libraryPath, error);
    }
  }

  async function close(): Promise<void> {
    ending.abort();
    await letFinish(writing);
    await watching?.catch(() => {});
    await Promise.all([queries?.close(), ...stops.map((stop) => stop())]);
    if (context) await (await import('./engine-context.ts')).closeContext(await context);
    library.close();
  }

  return {
    async call(method, input, signal) {
      const checked = checkInput(method, input);
      if (ENGINE_METHODS[method].effect !== 'writes-outside') return answer(method, input, checked, signal);
      if (closing) throw new StepbackError('failed', 'Stepback is closing.');
      const call = answer(method, input, checked, signal);
      writing.add(call);
      return call.finally(() => writing.delete(call));
    },
    subscribe: events.subscribe,
    watch: () => (watching ??= watch()),
    async exportChunks(id, format, { redact = false } = {}) {
      const { exportStream } = await import('#core/features/exchange/export.ts');
      return exportStream(libraryPath, (await whole()).sources, { id, format, redact });
    },
    close: () => (closing ??= close()),
  };
}
