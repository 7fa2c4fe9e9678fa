import { AskerWatch } from '#core/features/approvals/direct/askers.ts';
import { registerViewer } from '#core/features/approvals/direct/viewers.ts';
import type { EngineContext } from '#core/features/context.ts';
import { countUnindexed } from '#core/library/search/queue.ts';
import { watchSignals } from '#core/library/signal.ts';
import { isPurgeDue } from '#core/library/write/purge.ts';
import { catchUp } from '#core/sync/add-stores.ts';
import { LiveSync } from '#core/sync/live-sync.ts';
import type { EngineEvents } from './engine-events.ts';
import { QuietWatch } from './quiet-watch.ts';

interface Watching {
  events: EngineEvents;
  /** A person sees the inbox. */
  attended: boolean;
  /** Resolves when the history has the current format. */
  upgraded(): Promise<void>;
  /** Takes the function that stops each thing as it is started, since a later one may fail to start. */
  onClose(stop: () => unknown): void;
}

async function keepIndexed({ library, syncer, closing }: EngineContext): Promise<void> {
  try {
    if (closing.aborted || !library.isHistoryCurrent) return;
    if (countUnindexed(library) > 0 || isPurgeDue(library)) await syncer.index();
  } catch {
    // The steps stay queued, and `search.finishIndex` gives the reason.
  }
}

/** Follows the stores, the other processes and the agents that wait, from now on. */
export async function startWatching(
  context: EngineContext,
  { events, attended, upgraded, onClose }: Watching,
): Promise<void> {
  const { library, closing } = context;
  const onChange = (listener: () => void): void =>
    onClose(events.subscribe(({ type }) => type === 'changed' && !closing.aborted && listener()));

  const live = (context.live = new LiveSync(context, context.syncer));
  onClose(
    watchSignals(library, events.senderId, () => {
      events.tellListeners({ type: 'changed', sessionIds: null });
      void live.refresh();
    }),
  );
  const askers = new AskerWatch(library, context.announce);
  onClose(() => askers.close());
  const agents = attended
    ? await (await import('#core/features/approvals/connect-agents.ts')).connectAgents(context)
    : null;
  onClose(() => agents?.close());
  const quiet = new QuietWatch(library, (sessionIds) =>
    events.tellListeners({ type: 'changed', sessionIds }),
  );
  onClose(() => quiet.close());

  onChange(() => {
    askers.refresh();
    agents?.refresh();
    quiet.refresh();
    void keepIndexed(context);
  });
  askers.refresh();
  quiet.refresh();
  await Promise.all([attended && registerViewer(library).then(onClose), live.refresh()]);
  void keepIndexed(context);
  // Every call that needs the history says why it failed.
  upgraded()
    .then(() => (closing.aborted ? undefined : catchUp(context)))
    .catch(() => {});
}
