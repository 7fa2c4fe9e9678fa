import type { SessionFacts, UsageUpdate } from '#core/library/contract/updates.ts';
import type { Field, Notice } from '#shared/model/field.ts';
import type { SessionStatus } from '#shared/model/session.ts';
import { totalTokens } from '#shared/model/usage.ts';
import { titleFrom } from '../kit/json-folder/plain-messages.ts';
import { responseUsage } from '../kit/responses-usage.ts';
import type { RunCheckpoint, SessionValue } from './format.ts';
import { continuation, type Place } from './resume.ts';
import { checkpointFields, haltNotice } from './run-checkpoint.ts';
import { itemsOfStep, type MessageStep } from './steps.ts';
import { currentTurn, type Thread } from './thread.ts';

/** All that the store says about one session. Its session file, RunCheckpoint and thread log may each be missing. */
export interface Run {
  id: string;
  place: Place;
  session: SessionValue | undefined;
  steps: MessageStep[];
  checkpoint: RunCheckpoint | undefined;
  thread: Thread;
}

const SETTINGS = [
  ['auto_apply_edits', 'Applies edits unasked'],
  ['allow_network', 'Network allowed'],
  ['use_worktree', 'Uses a worktree'],
  ['shared', 'Shared'],
] as const;

function sessionFields({ agent, messages, metadata }: SessionValue): Field[] {
  const group = 'Session';
  return [
    { name: 'agent', label: 'Agent', group, value: agent, format: 'text' },
    { name: 'messages', label: 'Messages', group, value: messages.length, format: 'count' },
    ...SETTINGS.flatMap(([name, label]): Field[] => {
      const value = metadata[name];
      return typeof value === 'boolean' ? [{ name, label, group, value, format: 'text' }] : [];
    }),
  ];
}

function statusOf({ id, place, session, steps, checkpoint, thread }: Run): [SessionStatus, Notice?] {
  const turn = currentTurn(thread, session?.updated_at);
  const snippets = session ? [continuation(id, place)] : [];
  const isCurrent =
    checkpoint &&
    checkpoint.message_count >= (session?.messages.length ?? 0) &&
    checkpoint.created_at >= (turn?.startedAt ?? 0);
  if (isCurrent) return ['halted', haltNotice(checkpoint, steps, place)];
  if (turn?.end?.error !== undefined) {
    return ['failed', { tone: 'error', title: 'The run failed', text: turn.end.error, snippets }];
  }

  const last = session?.messages.at(-1);
  const step = steps.at(-1);
  const hasAnswered =
    step && last?.role === 'assistant' && !itemsOfStep(step).some(({ kind }) => kind === 'tool-call');
  if (!turn) return [hasAnswered || !last ? 'idle' : 'running'];
  if (!turn.end) return ['running'];
  if (last?.role !== 'tool') return ['completed'];
  // The agent's loop ends with an answer, an error or its last step.
  const text = 'The run ended on a tool result, with no answer. codetether wrote no RunCheckpoint for it.';
  const fields: Field[] = [
    { name: 'message', label: 'Objective', group: '', value: turn.prompt, format: 'text' },
  ];
  return ['halted', { tone: 'warning', title: 'Used up its step budget', text, fields, snippets }];
}

function firstPrompt(steps: MessageStep[]): string | null {
  const items = steps
    .values()
    .flatMap(itemsOfStep)
    .filter((item) => item.kind === 'message');
  return titleFrom(items.find(({ role, injected }) => role === 'user' && !injected)?.text);
}

export function factsOf(run: Run): SessionFacts {
  const { place, session, checkpoint, thread } = run;
  const [status, notice] = statusOf(run);
  const [firstTurn] = thread.turns;
  return {
    title: session
      ? session.title || firstPrompt(run.steps)
      : (checkpoint?.original_objective ?? firstTurn?.prompt),
    cwd: place.cwd,
    model: session?.metadata.model,
    status,
    startedAt: session?.created_at ?? firstTurn?.startedAt ?? checkpoint?.created_at,
    lastActivityAt: Math.max(session?.updated_at ?? 0, checkpoint?.created_at ?? 0, thread.lastAt),
    fields: [...(checkpoint ? checkpointFields(checkpoint) : []), ...(session ? sessionFields(session) : [])],
    notices: notice ? [notice] : [],
  };
}

/** Only codetether's import of a Codex session fills in `usage`, and its prompt count includes cached tokens. */
export function usageOf({
  id,
  created_at,
  updated_at,
  metadata,
  usage: counts,
}: SessionValue): UsageUpdate[] {
  const { usage, doubt } = responseUsage({
    input_tokens: counts.prompt_tokens,
    cached_input_tokens: counts.cache_read_tokens,
    cache_write_input_tokens: counts.cache_write_tokens,
    output_tokens: counts.completion_tokens,
  });
  if (totalTokens(usage) === 0) return [];
  return [
    {
      key: `${id}:${created_at}`,
      usage,
      doubt,
      checkpoint: null,
      at: updated_at,
      model: metadata.model ?? null,
    },
  ];
}
