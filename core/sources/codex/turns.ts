import { plural } from '#shared/format.ts';
import { asNumber, asObject, asString, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { errorText } from './content.ts';
import { fieldsOf, settingsOf } from './fields.ts';
import { timeOfId } from './header.ts';
import { isUuid } from './layout.ts';
import type { Steps } from './steps.ts';

export function endInheritance({ state }: Steps): void {
  state.inherited = false;
  state.lastInheritedStep = state.head;
  state.status = 'idle';
  state.error = null;
}

/**
 * A copied line gets a new timestamp, but its turn's id still holds the time at which the turn began. That
 * outranks a subagent's `subagent_history_start_ordinal`, which a migration sets to the end of the file.
 */
function isOwnTurn({ state: { header } }: Steps, turn: string): boolean {
  const began = timeOfId(turn);
  return began && header?.at ? began >= header.at : !header?.subagent?.ownFrom;
}

/** Codex copies a thread in one burst. */
const COPY_PAUSE_MS = 1000;

/** Where no turn tells, a copy ends at the first line that is newer than the fork and follows a pause. */
export function followsCopy({ at, state }: Steps): boolean {
  const { header, turn, beforePrompts, at: before } = state;
  if (turn !== null || beforePrompts.length === 0 || !header?.at || !at || !before) return false;
  return at >= header.at && (before < header.at || at - before > COPY_PAUSE_MS);
}

export function startTurn(steps: Steps, payload: JsonObject): Item[] {
  const { state } = steps;
  const turn = asString(payload.turn_id) ?? '';
  if (state.inherited && isOwnTurn(steps, turn)) endInheritance(steps);
  const isFirst = state.turn === null && state.stepCount === 1;
  if (isUuid(turn) && turn !== state.turn) [state.turn, state.stepsInTurn] = [turn, 0];
  state.calls = state.calls.filter((call) => call.running);
  state.promptCopy = null;
  state.status = 'running';
  state.error = null;
  Object.assign(state.settings, settingsOf(payload));

  // A subagent's first step opens with the context that it was given.
  const { step } = state;
  const holdsContext = step?.phase === 'opening' && (state.inherited || step.id === state.lastInheritedStep);
  if (state.header?.subagent && holdsContext) return [];
  // What was written ahead of the first turn has begun its first step.
  if (isFirst && step?.phase === 'opening') state.stepsInTurn += 1;
  else steps.open('opening');
  return [];
}

export function readTurnContext(steps: Steps, payload: JsonObject): Item[] {
  const { state } = steps;
  state.model = asString(payload.model) ?? state.model;
  Object.assign(state.settings, settingsOf(payload));
  steps.endBatch();
  // Before turns were recorded, it followed the prompt.
  if (state.step?.phase === 'opening' || (state.step?.phase === 'prompt' && state.turn === null)) {
    const values = {
      ...state.settings,
      ...(state.model && { model: state.model }),
      ...(state.turn && { turn_id: state.turn }),
    };
    steps.update(state.step.id).body = { fields: fieldsOf('Turn', values) };
  }
  return [];
}

/** Each is the whole of the settings, so a tier that it leaves out has been switched off. */
export function applySettings({ state }: Steps, { thread_settings }: JsonObject): Item[] {
  delete state.settings.service_tier;
  const { service_tier = null, model_provider_id = null } = asObject(thread_settings);
  Object.assign(state.settings, settingsOf({ service_tier, model_provider_id }));
  return [];
}

export function failTurn(steps: Steps, error: string): void {
  const { state } = steps;
  if (steps.inParentHistory) return;
  state.status = 'failed';
  state.error = error;
  steps.update((state.step ?? steps.open('opening')).id).error = error;
}

export function completeTurn(steps: Steps, { error }: JsonObject): Item[] {
  if (error) failTurn(steps, errorText(error));
  else if (steps.state.status !== 'failed') steps.state.status = 'completed';
  return [];
}

export function abortTurn({ state }: Steps, { reason }: JsonObject): Item[] {
  state.status = 'halted';
  const name =
    reason === 'interrupted' ? 'Turn interrupted' : `Turn aborted: ${asString(reason) ?? 'no reason given'}`;
  return [{ kind: 'event', name, level: 'warning' }];
}

/** The undone steps stay, and what follows branches off before them. */
export function rollBack(steps: Steps, payload: JsonObject): Item[] {
  const { state } = steps;
  const count = asNumber(payload.num_turns) ?? 0;
  const [before] = count >= 1 ? state.beforePrompts.splice(-count) : [];
  if (before !== undefined && !steps.inParentHistory) {
    const undone = state.head;
    state.head = before;
    // In a step of its own, so that a fork of the last undone step does not undo it again.
    state.rollbacks.push([steps.open(before === null ? 'opening' : 'prompt').id, undone]);
    state.status = 'idle';
    state.error = null;
  }
  return [{ kind: 'event', name: `${plural(count, 'turn')} undone`, level: 'info' }];
}
