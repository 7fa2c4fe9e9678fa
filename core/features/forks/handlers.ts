import { resolve } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import { launchOfPlan } from '#core/features/resume/launch.ts';
import { obstaclesOf } from '#core/features/sessions/obstacles.ts';
import { checkDestination } from '#core/features/stores/destination.ts';
import { sessionIdOf } from '#core/library/ids.ts';
import { forkInsteadId } from '#core/library/read/checkpoint-detail.ts';
import { readConversation } from '#core/library/read/conversation.ts';
import { keptHistory, toKeptCheckpoint } from '#core/library/read/kept-history.ts';
import { findSession, requireSession, requireStep, type SessionStep } from '#core/library/read/lookup.ts';
import { findStore, registerStore } from '#core/library/stores.ts';
import { forgetFork, recordFork } from '#core/library/write/sessions.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { PreparedFork, WrittenFork } from '#core/sources/source.ts';
import { addStores, syncStores } from '#core/sync/add-stores.ts';
import type { CheckedInput, Handlers } from '#shared/api.ts';
import type { FORK_METHODS } from '#shared/api/forks.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Guidance } from '#shared/model/field.ts';
import type { Fork, ForkPreview } from '#shared/model/fork.ts';
import { isUrl } from '#shared/url.ts';
import { applyEdit, editableOf } from './edit.ts';
import { describeFolder, planFolder, snapshotAfter, withNewFolder, type FolderPlan } from './folder/make.ts';
import { forgetFolder, forkFolderOf, recordFolder } from './folder/record.ts';
import { planRemoval, removeFolder } from './folder/remove.ts';
import { homeOf, placeOf } from './place.ts';

function localPath(path: string): string {
  if (isUrl(path))
    throw new StepbackError('invalid', 'A fork cannot be sent to another URL than its own store.');
  return resolve(path);
}

async function prepare(
  context: EngineContext,
  step: SessionStep,
  { nativeId, path, edit, folder }: CheckedInput<'forks.create'>,
  newFolder?: FolderPlan,
): Promise<PreparedFork & { plan: ForkPreview }> {
  const { session, checkpoint } = step;
  const source = sourceNamed(context.sources, session.source);
  if (!source.prepareFork) throw new StepbackError('unsupported', obstaclesOf(source, session).fork ?? '');
  if (checkpoint.forkObstacle !== null) {
    const instead = forkInsteadId(context.library, step);
    throw new StepbackError(
      'unsupported',
      `${checkpoint.forkObstacle}${instead ? ` Fork ${instead} instead.` : ''}`,
    );
  }
  const place = placeOf(context, session, folder, newFolder);
  const imported = Boolean(session.imported);
  const destination = path === undefined || path === place.store.path ? path : localPath(path);
  const fork = await source.prepareFork({
    store: place.store,
    cwd: place.cwd,
    imported,
    history: { ...keptHistory(context.library, session), ...(imported && { cwd: null }) },
    checkpoint: toKeptCheckpoint(checkpoint),
    nativeId,
    path: destination,
  });
  if (destination !== undefined && destination !== fork.plan.path && !fork.plan.pathIsChoosable) {
    throw new StepbackError('invalid', `This fork can only be written to ${fork.plan.path}.`);
  }
  if (destination !== undefined && fork.plan.pathIsChoosable) checkDestination(context, destination);
  const { changes = [], warnings = [] } =
    edit === undefined ? {} : applyEdit(fork.slots(), readConversation(context.library, step), edit);
  const launch = launchOfPlan(context.library, session, fork.plan, place.cwd);
  return {
    ...fork,
    plan: {
      ...fork.plan,
      cwd: place.cwd,
      changes,
      launch,
      warnings: [...warnings, ...place.warnings, ...fork.plan.warnings],
    },
  };
}

/** Lineage comes first: it does no harm without its fork, while a kill could leave a fork without it. */
async function writeWithLineage(
  { library }: EngineContext,
  { session, checkpoint }: SessionStep,
  fork: PreparedFork,
  onClaim?: (sessionId: string) => void,
): Promise<WrittenFork> {
  let claimed: string | undefined;
  try {
    return await fork.write((ref) => {
      const id = sessionIdOf(session.source, ref);
      // The write may yet be refused, and must then leave a session of this id as it is.
      if (findSession(library, id)) return;
      recordFork(library, id, session.id, checkpoint.nativeId);
      claimed = id;
      onClaim?.(id);
    });
  } catch (error) {
    if (claimed) {
      forgetFork(library, claimed);
      forgetFolder(library, claimed);
    }
    throw error;
  }
}

function resumeLine({ text, snippets }: Guidance): string {
  return snippets?.[0]?.code ?? text;
}

async function readBack(
  context: EngineContext,
  { session, checkpoint }: SessionStep,
  { ref, path, resume }: WrittenFork,
): Promise<Fork> {
  const { library } = context;
  const sessionId = sessionIdOf(session.source, ref);
  recordFork(library, sessionId, session.id, checkpoint.nativeId);

  const store = findStore(library, session.store);
  let { problems } = await syncStores(context, store ? [store.id] : []);
  if (!findSession(library, sessionId) && !isUrl(path))
    ({ problems } = await addStores(context, [path], Boolean(store?.example)));
  context.announce([session.id, sessionId]);
  if (!findSession(library, sessionId)) {
    const causes = problems.map((problem) => problem.message).join(' ');
    throw new StepbackError('failed', `${path}: The fork was written, but could not be read back. ${causes}`);
  }
  return { sessionId, nativeId: ref.nativeId, path, resume: resumeLine(resume), guidance: resume };
}

export function forkHandlers(context: EngineContext): Handlers<keyof typeof FORK_METHODS> {
  const { library } = context;
  return {
    'forks.editable': async (target) => {
      const step = requireStep(library, target.checkpointId);
      // Nothing is written, and what can be edited is the same in any folder.
      const folder = step.session.imported ? context.machine.home : undefined;
      return editableOf(
        (await prepare(context, step, { ...target, folder })).slots(),
        readConversation(library, step),
      );
    },

    'forks.plan': async (target) => {
      const step = requireStep(library, target.checkpointId);
      if (!target.withFiles && target.workspace === undefined)
        return (await prepare(context, step, target)).plan;
      const folder = await planFolder(context, step, target.workspace);
      return { ...(await prepare(context, step, target, folder)).plan, ...describeFolder(folder) };
    },

    'forks.create': async (target) => {
      const step = requireStep(library, target.checkpointId);
      const fork = await prepare(context, step, target);
      return readBack(context, step, await writeWithLineage(context, step, fork));
    },

    'forks.filesObstacle': ({ checkpointId }) => {
      const snapshot = snapshotAfter(library, requireStep(library, checkpointId));
      return typeof snapshot === 'string' ? snapshot : null;
    },

    'forks.createWithFiles': async (target) => {
      const step = requireStep(library, target.checkpointId);
      const folder = await planFolder(context, step, target.workspace);
      const fork = await prepare(context, step, target, folder);
      const written = await withNewFolder(library, folder, (made) =>
        writeWithLineage(context, step, fork, (id) => recordFolder(library, id, made, folder.snapshot)),
      );
      return { ...(await readBack(context, step, written)), ...describeFolder(folder) };
    },

    'forks.folder': ({ sessionId }) => {
      const kept = forkFolderOf(library, requireSession(library, sessionId).id);
      return kept && { folder: kept.folder, original: kept.original, exists: kept.exists };
    },

    'forks.planFolderRemoval': ({ sessionId }) => planRemoval(library, requireSession(library, sessionId).id),

    'forks.removeFolder': async ({ sessionId, stamp }) => {
      const { id } = requireSession(library, sessionId);
      await removeFolder(library, id, stamp);
      context.announce([id]);
      return null;
    },

    'sessions.restore': async ({ id }) => {
      const { store, access } = homeOf(context, requireSession(library, id));
      const source = sourceNamed(context.sources, store.source);
      await syncStores(context, [store.id]);
      const session = requireSession(library, id);
      const obstacle = store.removed && source.restore ? null : obstaclesOf(source, session).restore;
      if (obstacle !== null || !source.restore) throw new StepbackError('unsupported', obstacle ?? '');

      const { paths, resume } = await source.restore(access, keptHistory(library, session));
      registerStore(library, source, store.path, Boolean(store.example));
      await Promise.all([syncStores(context, [store.id]), context.storesChanged()]);
      return { paths, resume: resumeLine(resume), guidance: resume };
    },
  };
}
