import { expireRequests, reopenRequests, STORE_REMOVED } from '#core/features/approvals/requests.ts';
import type { EngineContext } from '#core/features/context.ts';
import { importBundles } from '#core/features/exchange/import-bundles.ts';
import { realPath } from '#core/io/real-path.ts';
import type { StoreRow } from '#core/library/history-schema.ts';
import { countRemoval, holdingsOf } from '#core/library/holdings.ts';
import type { Library } from '#core/library/library.ts';
import { readResumeCommand, writeResumeCommand } from '#core/library/resume-commands.ts';
import { readSecret, writeSecret } from '#core/library/secrets.ts';
import { changeServerSettings, readServerSettings, UNSET } from '#core/library/server-settings.ts';
import {
  activeStores,
  couldNotBeRead,
  findStore,
  isDemoStore,
  localStores,
  markStoreRemoved,
  problemsOf,
  requireActiveStore,
} from '#core/library/stores.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Source } from '#core/sources/source.ts';
import { addServer, isAddress } from '#core/sync/add-servers.ts';
import { addPath, catchUp, readAdded, syncStores, type Search } from '#core/sync/add-stores.ts';
import { looksLikeBundle } from '#core/sync/bundle-opening.ts';
import { adoptOwnStore } from '#core/sync/own-store.ts';
import type { EngineMethod, Handlers } from '#shared/api.ts';
import type { STORE_METHODS } from '#shared/api/stores.ts';
import { combine } from '#shared/combine.ts';
import { StepbackError } from '#shared/errors.ts';
import type { FoundStore, SourceInfo, Store } from '#shared/model/store.ts';
import { isUrl } from '#shared/url.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { demoHandlers } from './demo.ts';
import { exampleHandlers } from './examples.ts';
import { removeWithHistory } from './removal.ts';

const PROBLEMS_SHOWN = 50;

function toSourceInfo({ name, label, reads, limits, approvals, replying, remotes = [] }: Source): SourceInfo {
  return {
    name,
    label,
    reads,
    limits: limits ?? null,
    approvalsObstacle: 'obstacle' in approvals ? approvals.obstacle : null,
    remotes: remotes.map(({ schemes, credential }) => ({ schemes, credential })),
    takesReplies: replying !== undefined,
  };
}

function toStore(
  { library, sources, live }: EngineContext,
  { id, source, path, example, addedAt }: StoreRow,
): Store {
  const problems = [live?.problemOf(id) ?? [], problemsOf(library, id)].flat();
  const form = example ? null : sources.find(({ name }) => name === source)?.pairing?.form(path);
  return {
    id,
    source,
    path,
    example: Boolean(example),
    demo: isDemoStore(example, path),
    addedAt,
    ...holdingsOf(library, id),
    problemCount: problems.length,
    problems: problems.slice(0, PROBLEMS_SHOWN),
    pairing: form ? { form, paired: readSecret(library.path, id) !== null } : null,
    resume: readResumeCommand(library, id),
    server: isUrl(path)
      ? { ...readServerSettings(library, id), hasCredential: readSecret(library.path, id) !== null }
      : null,
  };
}

function discover(source: Source, { machine }: EngineContext): FoundStore[] {
  try {
    return source.discover(machine).map((path) => ({ source: source.name, path: realPath(path) }));
  } catch {
    // A usual place that cannot be looked into offers nothing. Adding it by hand says why.
    return [];
  }
}

function kindOf(typed: string): 'urls' | 'bundles' | 'stores' {
  if (isAddress(typed)) return 'urls';
  return looksLikeBundle(typed) ? 'bundles' : 'stores';
}

/** One that is no longer read may still have history to delete. */
function storeWithHistory(library: Library, id: string): StoreRow {
  return findStore(library, id) ?? requireActiveStore(library, id);
}

function addedStoreHandlers(
  context: EngineContext,
): Handlers<Extract<EngineMethod, `stores.${string}` | 'app.info'>> {
  const { library, sources } = context;
  return {
    'app.info': () => ({
      version: manifest.version,
      libraryPath: library.path,
      homePath: context.machine.home,
      sources: sources.map(toSourceInfo),
    }),

    'stores.discover': () => {
      const added = activeStores(library);
      return sources
        .flatMap((source) => discover(source, context))
        .filter((found) => !added.some(({ source, path }) => source === found.source && path === found.path));
    },

    'stores.list': () => activeStores(library).map((store) => toStore(context, store)),

    'stores.add': async ({ paths, ...options }) => {
      const { urls = [], bundles = [], stores = [] } = Object.groupBy(paths, kindOf);
      if (options.credential !== undefined && urls.length !== 1)
        throw new StepbackError('invalid', 'A password or key is for exactly one URL.');
      if (options.days !== undefined && urls.length === 0)
        throw new StepbackError('invalid', 'Only a store with a URL can be limited to its last days.');
      const searches: Search[] = [];
      for (const path of stores) searches.push(await addPath(context, path));
      for (const url of urls) searches.push(await addServer(context, url, options));
      for (const { id } of searches.flatMap((search) => search.stores)) reopenRequests(library, id);
      return importBundles(context, bundles, await readAdded(context, searches));
    },

    'stores.configure': ({ id, ...change }) => {
      const store = requireActiveStore(library, id);
      if (!isUrl(store.path))
        throw new StepbackError('unsupported', `${store.path}: Only a store with a URL has these settings.`);
      changeServerSettings(library, store.id, change);
      context.announce([]);
      return toStore(context, store);
    },

    'stores.sync': async ({ local, id: only }) => {
      adoptOwnStore(library);
      const wanted = only
        ? [requireActiveStore(library, only)]
        : (local ? localStores : activeStores)(library);
      const storeIds = wanted.map(({ id }) => id);
      // A watch does not outlive its folder, so one that may have been lost is set up again.
      const unwatched = wanted.filter(
        ({ id, path }) => !isUrl(path) && (context.live?.problemOf(id) ?? couldNotBeRead(library, id)),
      );
      await Promise.all(unwatched.map(({ id }) => context.live?.unwatch(id)));
      const [{ sessions, checkpoints, problems }] = await Promise.all([
        syncStores(context, storeIds),
        context.live?.refresh(),
      ]);
      if (!local && !only) await catchUp(context);
      for (const id of storeIds) context.live?.retryIfTroubled(id);
      return { sessions, checkpoints, problems };
    },

    'stores.removal': async ({ id }) => {
      const store = storeWithHistory(library, id);
      await catchUp(context);
      return { source: store.source, path: store.path, ...countRemoval(library, store.id) };
    },

    'stores.remove': async ({ id, history }) => {
      const store = (history === 'delete' ? storeWithHistory : requireActiveStore)(library, id);
      markStoreRemoved(library, store.id);
      writeResumeCommand(library, store.id, null);
      if (isUrl(store.path)) changeServerSettings(library, store.id, UNSET);
      expireRequests(library, { storeId: store.id }, STORE_REMOVED);
      await writeSecret(library.path, store.id, null);
      if (history === 'delete') await removeWithHistory(context, [store.id]);
      await Promise.all([context.syncer.release(store.id), context.storesChanged()]);
      return null;
    },

    'stores.pair': async ({ id, values }) => {
      const store = requireActiveStore(library, id);
      const { pairing } = sourceNamed(sources, store.source);
      if (!pairing || !toStore(context, store).pairing) {
        throw new StepbackError('unsupported', `${store.path}: This store has no server to pair with.`);
      }
      await writeSecret(library.path, store.id, await pairing.pair(store.path, values));
      context.announce([]);
      return toStore(context, store);
    },
  };
}

export function storeHandlers(context: EngineContext): Handlers<keyof typeof STORE_METHODS> {
  return combine(addedStoreHandlers(context), exampleHandlers(context), demoHandlers(context));
}
