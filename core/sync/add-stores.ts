import { resolve } from 'node:path';
import { depthBelow } from '#core/io/paths.ts';
import { holdingsOf } from '#core/library/holdings.ts';
import { localStores, outdatedStores, problemsOf, registerStore } from '#core/library/stores.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Source } from '#core/sources/source.ts';
import type { AddReport, FoundStore, Problem, SyncReport } from '#shared/model/store.ts';
import type { AccessContext } from './store-access.ts';
import type { Syncer } from './syncer.ts';

/** What one path or URL that was added led to. */
export interface Search {
  path: string;
  stores: AddReport['stores'];
  problems: Problem[];
}

export interface StoresContext extends AccessContext {
  sources: readonly Source[];
  syncer: Syncer;
  /** The list of stores has changed. */
  storesChanged(): Promise<void>;
}

function distinct(problems: Problem[]): Problem[] {
  return [
    ...new Map(
      problems.map((problem) => [JSON.stringify([problem.path, problem.message]), problem]),
    ).values(),
  ];
}

/** A file that one of its source's stores already reads is that store, not a second one. */
function storeFor({ library, sources }: StoresContext, found: FoundStore): FoundStore {
  const source = sourceNamed(sources, found.source);
  const reads = (store: FoundStore): boolean =>
    source.watch(store.path).some((target) => {
      const depth = depthBelow(target.path, found.path);
      return depth > 0 && depth <= target.depth + 1 && target.accepts(found.path);
    });
  const { path } =
    localStores(library).find((store) => store.source === found.source && reads(store)) ?? found;
  return { source: found.source, path };
}

export async function syncStores(
  { library, syncer }: StoresContext,
  storeIds: string[],
): Promise<SyncReport & { failed: string[] }> {
  const passes = await Promise.all(storeIds.map((id) => syncer.sync(id, null)));
  return {
    sessions: passes.reduce((count, pass) => count + pass.sessions, 0),
    checkpoints: passes.reduce((count, pass) => count + pass.checkpoints, 0),
    problems: distinct(storeIds.flatMap((id) => problemsOf(library, id))),
    failed: storeIds.filter((_id, index) => passes[index]?.failed),
  };
}

/** Reads again what an earlier reader read, in removed stores too. */
export async function catchUp(context: StoresContext): Promise<void> {
  const storeIds = outdatedStores(context.library, context.sources).map(({ id }) => id);
  await syncStores(context, storeIds);
}

/** Detects and registers. */
export async function addPath(context: StoresContext, given: string, example = false): Promise<Search> {
  const { library, sources, syncer } = context;
  const path = resolve(given);
  const findings = await syncer.detect(path);
  const stores = findings.stores.map((found) => {
    const store = storeFor(context, found);
    return { id: registerStore(library, sourceNamed(sources, store.source), store.path, example), ...store };
  });
  return { path, stores, problems: findings.problems };
}

/** Detects, registers and reads. It takes nothing for a URL. */
export async function addStores(
  context: StoresContext,
  paths: string[],
  example: boolean,
): Promise<AddReport> {
  const searches: Search[] = [];
  for (const path of paths) searches.push(await addPath(context, path, example));
  return readAdded(context, searches);
}

export async function readAdded(context: StoresContext, searches: Search[]): Promise<AddReport> {
  const { library } = context;
  const stores = new Map(
    searches.flatMap((search) => search.stores).map(({ id, source, path }) => [id, { id, source, path }]),
  );
  // Started before the watchers' own first pass, so that the counts are this report's.
  const [{ failed, ...report }] = await Promise.all([
    syncStores(context, [...stores.keys()]),
    context.storesChanged(),
  ]);

  const holdsSessions = (id: string): boolean => holdingsOf(library, id).sessionCount > 0;
  const isReadable = ({ id }: { id: string }): boolean =>
    !failed.includes(id) && (holdsSessions(id) || problemsOf(library, id).length === 0);
  const reported = new Set(report.problems.map((problem) => problem.path));
  const unreported = searches
    .flatMap((search) => search.problems)
    .filter((problem) => !reported.has(problem.path));
  return {
    ...report,
    problems: distinct([...unreported, ...report.problems]),
    stores: [...stores.values()],
    bundles: [],
    unreadable: searches.filter((search) => !search.stores.some(isReadable)).map((search) => search.path),
  };
}
