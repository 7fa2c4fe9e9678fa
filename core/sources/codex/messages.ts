import { asArray, asObject, asString, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { oneLine } from '#shared/visible-text.ts';
import { messageOf, reasoningOf, restated } from './content.ts';
import type { Step } from './state.ts';
import type { Steps } from './steps.ts';

const TITLE_LENGTH = 200;
const MAX_ROLLBACK = 200;

function beginPrompt(steps: Steps): void {
  const { beforePrompts } = steps.state;
  const step = steps.begin('prompt');
  if (steps.carrying) return;
  beforePrompts.push(step.parent);
  if (beforePrompts.length > MAX_ROLLBACK) beforePrompts.shift();
}

function noteOutput(steps: Steps, output: Step['output']): void {
  const step = steps.response();
  step.output = output;
  steps.state.promptCopy = null;
  steps.extend(step);
}

export function readReasoning(steps: Steps, payload: JsonObject): Item[] {
  noteOutput(steps, 'reasoning');
  return [reasoningOf(payload)];
}

export function readMessage(steps: Steps, payload: JsonObject, isSummary: boolean): Item[] {
  const { state } = steps;
  const message = messageOf(payload);
  if (message.role === 'assistant') {
    noteOutput(steps, isSummary ? 'summary' : 'other');
    // The compaction that follows shows the summary.
    return isSummary ? [] : [message];
  }
  if (payload.type === 'agent_message') {
    const step = steps.begin('prompt');
    if (!steps.carrying) steps.update(step.id).preview = `${message.author}: ${message.text}`;
    return [message];
  }
  if (message.role === 'system' || steps.carrying) {
    steps.current();
    return [message];
  }

  const { length } = message.text;
  if (state.promptCopy?.from === 'event' && state.promptCopy.length === length) {
    state.promptCopy = null;
    return [];
  }
  if (message.injected) steps.current();
  else beginPrompt(steps);
  // It stays folded until its event shows that a person sent it. Only this copy has a prompt's images.
  const shown = message.attachments !== undefined;
  state.promptCopy = { from: 'item', length, order: state.order, shown };
  return [{ ...message, injected: !shown }];
}

export function readPrompt(steps: Steps, text: string): Item[] {
  const { state } = steps;
  const { promptCopy: copy, step } = state;
  if (steps.carrying) return [];
  state[state.inherited ? 'inheritedTitle' : 'title'] ??= oneLine(text, TITLE_LENGTH) || null;

  const followsItem = copy?.from === 'item';
  const sameText = followsItem && copy.length === text.length;
  state.promptCopy = followsItem
    ? null
    : { from: 'event', length: text.length, order: state.order, shown: true };
  if (followsItem && copy.shown) return [];
  if (sameText && step) steps.revise(step.id, copy.order, []);
  if (!followsItem || step?.phase !== 'prompt') beginPrompt(steps);
  return [{ kind: 'message', role: 'user', text }];
}

export function readCompaction(steps: Steps, payload: JsonObject): Item[] {
  const last = steps.state.step;
  const wroteSummary = last?.phase === 'response' && (last.output === null || last.output === 'summary');
  const step = wroteSummary ? last : steps.begin('compaction');
  step.phase = 'compaction';
  steps.extend(step);

  const text = asString(payload.message) ?? '';
  const history = payload.replacement_history ?? [{ type: 'message', role: 'user', content: text }];
  const kept = asArray(history).flatMap((entry, index) => restated(asObject(entry), `${step.id}/${index}`));
  Object.assign(steps.update(step.id), {
    kind: 'compaction',
    preview: 'Context compacted',
    body: { context: kept.map((item) => item.key) },
  });
  const summary: Item = text
    ? { kind: 'message', role: 'assistant', author: 'Summary of the conversation', text }
    : { kind: 'event', name: 'Context compacted', level: 'info', text: 'The summary is encrypted.' };
  return [summary, ...kept];
}
