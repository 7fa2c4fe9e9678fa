import { asArray, asObject, asString, type JsonObject } from '#shared/json.ts';
import type { Item, MessageItem } from '#shared/model/item.ts';
import { oneLine } from '#shared/visible-text.ts';
import {
  agentMessageOf,
  contentOf,
  injectedItems,
  labelsOf,
  looksTyped,
  messagesOf,
  reasoningOf,
  restated,
} from './content.ts';
import { folderIn, isFirstFormatPrompt } from './first-format.ts';
import { BASE_INSTRUCTIONS, promptItems, splitPrompt } from './injected.ts';
import type { OpenStep } from './state.ts';
import { INSTRUCTIONS_KEY, type Steps } from './steps.ts';

const TITLE_LENGTH = 200;
const MAX_ROLLBACK = 200;

function beginPrompt(steps: Steps): void {
  const { beforePrompts } = steps.state;
  const step = steps.begin('prompt');
  if (steps.inParentHistory) return;
  beforePrompts.push(step.parent);
  if (beforePrompts.length > MAX_ROLLBACK) beforePrompts.shift();
}

function noteOutput(steps: Steps, output: OpenStep['output']): void {
  const step = steps.response();
  step.output = output;
  steps.state.promptCopy = null;
  steps.extend(step);
}

export function readReasoning(steps: Steps, payload: JsonObject): Item[] {
  noteOutput(steps, 'reasoning');
  return [reasoningOf(payload)];
}

function noteTitle({ state }: Steps, prompt: string): void {
  const [, request] = splitPrompt(prompt);
  state[state.inherited ? 'inheritedTitle' : 'title'] ??= oneLine(request, TITLE_LENGTH) || null;
}

function readUserMessage(steps: Steps, payload: JsonObject): Item[] {
  const { state } = steps;
  const content = contentOf(payload.content);
  const { length } = content.text;
  if (state.promptCopy?.from === 'event' && state.promptCopy.length === length) {
    state.promptCopy = null;
    return [];
  }
  const { header } = state;
  const isTyped = header?.bare ? isFirstFormatPrompt(content.text) : looksTyped(payload, content);
  if (isTyped) beginPrompt(steps);
  else steps.current();
  if (header?.bare) {
    header.cwd ??= folderIn(content.text);
    if (isTyped) noteTitle(steps, content.text);
  }
  // It stays folded until its event shows that a person sent it. Only this copy has a prompt's images.
  const isSure = isTyped && (header?.bare || labelsOf(payload).length === 1);
  const shown = isSure || content.attachments !== undefined;
  state.promptCopy = { from: 'item', length, order: state.order, shown };
  return isTyped || shown
    ? promptItems({ kind: 'message', role: 'user', ...content, injected: !shown })
    : injectedItems(payload);
}

export function readMessage(steps: Steps, payload: JsonObject, isSummary: boolean): Item[] {
  if (payload.type === 'agent_message') {
    const [step, message] = [steps.begin('prompt'), agentMessageOf(payload)];
    if (!steps.inParentHistory) steps.update(step.id).preview = `${message.author}: ${message.text}`;
    return [message];
  }
  if (payload.role === 'assistant') {
    noteOutput(steps, isSummary ? 'summary' : 'other');
    // The compaction that follows shows the summary.
    return isSummary ? [] : messagesOf(payload);
  }
  if (payload.role === 'user' && !steps.inParentHistory) return readUserMessage(steps, payload);
  // For some models Codex sends the header's instructions as a message.
  if (labelsOf(payload).includes(BASE_INSTRUCTIONS)) steps.state.instructions = null;
  steps.current();
  return messagesOf(payload);
}

export function readPrompt(steps: Steps, text: string): Item[] {
  const { state } = steps;
  const { promptCopy: copy, step } = state;
  if (steps.inParentHistory) return [];
  noteTitle(steps, text);

  const followsItem = copy?.from === 'item';
  const sameText = followsItem && copy.length === text.length;
  state.promptCopy = followsItem
    ? null
    : { from: 'event', length: text.length, order: state.order, shown: true };
  if (followsItem && copy.shown) return [];
  if (sameText && step) steps.revise(step.id, copy.order, []);
  if (!followsItem || step?.phase !== 'prompt') beginPrompt(steps);
  return promptItems({ kind: 'message', role: 'user', text });
}

export function readCompaction(steps: Steps, payload: JsonObject): Item[] {
  const last = steps.state.step;
  const wroteSummary = last?.phase === 'response' && (last.output === null || last.output === 'summary');
  const step = wroteSummary ? last : steps.begin('compaction');
  step.phase = 'compaction';
  steps.extend(step);

  const text = asString(payload.message) ?? '';
  const history = payload.replacement_history ?? [{ type: 'message', role: 'user', content: text }];
  const asSummary = { injected: true, injectedKind: 'summary' } as const;
  const kept = asArray(history)
    .flatMap((entry, index) => restated(asObject(entry), `${step.id}/${index}`))
    .map((item) =>
      text && item.kind === 'message' && item.text === text ? { ...item, ...asSummary } : item,
    );
  // The instructions are no part of the history, and so outlast it.
  const lasting = steps.state.instructed || steps.state.header?.base ? [INSTRUCTIONS_KEY] : [];
  Object.assign(steps.update(step.id), {
    kind: 'compaction',
    preview: 'Context compacted',
    body: { context: [...lasting, ...new Set(kept.map((item) => item.key))] },
  });
  const summary: MessageItem = { kind: 'message', role: 'user', text, ...asSummary };
  const encrypted: Item = {
    kind: 'event',
    name: 'Context compacted',
    level: 'info',
    text: 'The summary is encrypted.',
  };
  return [text ? summary : encrypted, ...kept];
}
