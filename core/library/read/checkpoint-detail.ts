import { StepbackError } from '#shared/errors.ts';
import { isJsonObject, type Json } from '#shared/json.ts';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import type { Obstacle } from '#shared/model/session.ts';
import { stateChanges } from '#shared/state-changes.ts';
import type { Library } from '../library.ts';
import { findCounterparts } from './counterparts.ts';
import { findCheckpoint, findParent, lineFrom, type SessionStep } from './lookup.ts';
import { readBody, readItems } from './step-content.ts';
import { listCheckpoints } from './timeline.ts';

/** For a checkpoint that cannot be forked: the one its source names, else its nearest forkable ancestor. */
export function forkInsteadId(library: Library, step: SessionStep): string | null {
  const { session, checkpoint } = step;
  if (checkpoint.forkObstacle === null) return null;
  const start = findCheckpoint(library, session, checkpoint.forkInstead) ?? checkpoint;
  return (
    lineFrom(library, { session, checkpoint: start }).find((row) => row.forkObstacle === null)?.id ?? null
  );
}

export function readCheckpointDetail(
  library: Library,
  step: SessionStep,
  sessionObstacle: Obstacle,
): CheckpointDetail {
  const { session, checkpoint } = step;
  const [summary] = listCheckpoints(
    library,
    session,
    { offset: checkpoint.position, limit: 1 },
    !sessionObstacle,
  ).rows;
  if (!summary) throw new StepbackError('not-found', `There is no checkpoint "${checkpoint.id}".`);
  const { state = null, fields = [] } = readBody(library, checkpoint);
  return {
    ...summary,
    items: readItems(library, checkpoint).filter((item) => !item.carried),
    counterparts: findCounterparts(library, step),
    state,
    stateChanges: stateChanges(stateBefore(library, step, state), state),
    fields,
    forkObstacle: sessionObstacle ?? checkpoint.forkObstacle,
    forkInsteadId: sessionObstacle ? null : forkInsteadId(library, step),
  };
}

/** What a step's `state` is compared with. */
export function stateBefore(library: Library, step: SessionStep, state: Json): Json | undefined {
  const parent = findParent(library, step);
  const before =
    parent?.namespace === step.checkpoint.namespace ? readBody(library, parent).state : undefined;
  return before ?? emptyLike(state);
}

/** A first state reads as its keys being added, and no state as no change. */
export function emptyLike(state: Json): Json | undefined {
  if (state === null) return null;
  return isJsonObject(state) ? {} : undefined;
}
