import type { EngineContext, LibraryContext } from '#core/features/context.ts';
import type { EngineMethod, Handlers } from '#shared/api.ts';
import { APPROVAL_METHODS } from '#shared/api/approvals.ts';
import { CONVERSATION_METHODS } from '#shared/api/conversation.ts';
import { DEBUGGING_METHODS } from '#shared/api/debugging.ts';
import { EXCHANGE_METHODS } from '#shared/api/exchange.ts';
import { FILE_METHODS } from '#shared/api/files.ts';
import { FORK_METHODS } from '#shared/api/forks.ts';
import { GRAPH_METHODS } from '#shared/api/graph.ts';
import { RESUME_METHODS } from '#shared/api/resume.ts';
import { REWIND_METHODS } from '#shared/api/rewind.ts';
import { SEARCH_METHODS } from '#shared/api/search.ts';
import { SESSION_METHODS } from '#shared/api/sessions.ts';
import { SNAPSHOT_METHODS } from '#shared/api/snapshots.ts';
import { STORE_METHODS } from '#shared/api/stores.ts';
import { UPKEEP_METHODS } from '#shared/api/upkeep.ts';
import { USAGE_METHODS } from '#shared/api/usage.ts';
import { combine } from '#shared/combine.ts';

export interface Contexts {
  ofLibrary: LibraryContext;
  /** It loads every source's code, which takes a quarter of a short command's time. */
  whole(): Promise<EngineContext>;
}

type Load<Names extends EngineMethod> = () => Promise<Handlers<Names>>;

function feature<Names extends EngineMethod>(
  methods: Record<Names, unknown>,
  load: Load<NoInfer<Names>>,
): { [Name in Names]: Load<Name> } {
  let loaded: Promise<Handlers<Names>> | undefined;
  const once: Load<Names> = () => (loaded ??= load());
  return Object.fromEntries(Object.keys(methods).map((name) => [name, once])) as Record<Names, Load<Names>>;
}

/** Each feature answers the methods of its topic in `shared/api/`. Its code is loaded when one is first called. */
export function registerFeatures({ ofLibrary, whole }: Contexts): { [Name in EngineMethod]: Load<Name> } {
  return combine(
    feature(APPROVAL_METHODS, async () =>
      (await import('#core/features/approvals/handlers.ts')).approvalHandlers(await whole()),
    ),
    feature(CONVERSATION_METHODS, async () =>
      (await import('#core/features/conversation/handlers.ts')).conversationHandlers(await whole()),
    ),
    feature(DEBUGGING_METHODS, async () =>
      (await import('#core/features/debugging/handlers.ts')).debuggingHandlers(await whole()),
    ),
    feature(EXCHANGE_METHODS, async () =>
      (await import('#core/features/exchange/handlers.ts')).exchangeHandlers(await whole()),
    ),
    feature(FILE_METHODS, async () =>
      (await import('#core/features/files/handlers.ts')).fileHandlers(await whole()),
    ),
    feature(FORK_METHODS, async () =>
      (await import('#core/features/forks/handlers.ts')).forkHandlers(await whole()),
    ),
    feature(GRAPH_METHODS, async () =>
      (await import('#core/features/graph/handlers.ts')).graphHandlers(await whole()),
    ),
    feature(RESUME_METHODS, async () =>
      (await import('#core/features/resume/handlers.ts')).resumeHandlers(await whole()),
    ),
    feature(REWIND_METHODS, async () =>
      (await import('#core/features/rewind/handlers.ts')).rewindHandlers(await whole()),
    ),
    feature(SEARCH_METHODS, async () =>
      (await import('#core/features/search/handlers.ts')).searchHandlers(await whole()),
    ),
    feature(SESSION_METHODS, async () =>
      (await import('#core/features/sessions/handlers.ts')).sessionHandlers(await whole()),
    ),
    feature(SNAPSHOT_METHODS, async () =>
      (await import('#core/features/snapshots/handlers.ts')).snapshotHandlers(await whole()),
    ),
    feature(STORE_METHODS, async () =>
      (await import('#core/features/stores/handlers.ts')).storeHandlers(await whole()),
    ),
    feature(UPKEEP_METHODS, async () =>
      (await import('#core/features/upkeep/handlers.ts')).upkeepHandlers(await whole()),
    ),
    feature(USAGE_METHODS, async () =>
      (await import('#core/features/usage/handlers.ts')).usageHandlers(ofLibrary),
    ),
  );
}
