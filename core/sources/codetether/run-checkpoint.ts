import type { CheckpointUpdate, Part } from '#core/library/contract/updates.ts';
import { plural } from '#shared/format.ts';
import type { Field, Notice } from '#shared/model/field.ts';
import type { RunCheckpoint } from './format.ts';
import { continuation, type Place } from './resume.ts';
import { itemsOfStep, type MessageStep } from './steps.ts';

/** Part keys of the two copies. The file's comes first, and is the one that is exported. */
export const COPIES = { file: 'checkpoint file', metadata: 'metadata.run_checkpoint' } as const;

export interface StoredCheckpoint {
  value: RunCheckpoint;
  copy: keyof typeof COPIES;
  bytes: Uint8Array;
}

export function checkpointId({ created_at }: RunCheckpoint): string {
  return `checkpoint-${created_at}`;
}

export function checkpointFields(checkpoint: RunCheckpoint): Field[] {
  const field = (name: keyof RunCheckpoint, label: string, format: Field['format']): Field => ({
    name,
    label,
    group: 'Run checkpoint',
    value: checkpoint[name] ?? null,
    format,
  });
  return [
    field('reason', 'Reason', 'code'),
    field('original_objective', 'Original objective', 'text'),
    field('max_step_budget', 'Step budget', 'count'),
    field('completed_actions', 'Completed actions', 'list'),
    field('blockers', 'Blockers', 'list'),
    field('next_intended_action', 'Next intended action', 'text'),
    field('current_browser_url', 'Current browser URL', 'code'),
    field('message_count', 'Message count', 'count'),
    field('session_id', 'Session id', 'code'),
    field('workspace', 'Workspace', 'code'),
    field('created_at', 'Created', 'time'),
  ];
}

function headline({ reason, max_step_budget }: RunCheckpoint): string {
  return reason === 'max_steps_exhausted'
    ? `Used up its budget of ${plural(max_step_budget, 'step')}`
    : `Stopped: ${reason}`;
}

export function checkpointUpdate({ value, copy, bytes }: StoredCheckpoint): CheckpointUpdate {
  const parts: Part[] = [
    {
      key: COPIES[copy],
      order: copy === 'file' ? 0 : 1,
      native: { type: 'json', bytes },
      keepReplaced: true,
    },
    {
      key: 'event',
      order: 2,
      items: [{ kind: 'event', name: headline(value), level: 'warning', text: value.next_intended_action }],
    },
  ];
  return {
    nativeId: checkpointId(value),
    at: value.created_at,
    origin: 'stored',
    kind: 'state',
    preview: headline(value),
    body: { fields: checkpointFields(value) },
    parts,
  };
}

function progressOf({ completed_actions }: RunCheckpoint): string {
  const byTool = [...Map.groupBy(completed_actions, (tool) => tool)];
  const tally = byTool
    .map(([tool, calls]) => (calls.length > 1 ? `${tool} ×${calls.length}` : tool))
    .join(', ');
  return plural(completed_actions.length, 'tool call') + (tally && `: ${tally}`);
}

/**
 * codetether takes the first line of each result that mentions an error, and that is nearly always the
 * result's own header. Where the same results can be found in the session, their error lines say more.
 */
function readableBlockers({ blockers, message_count }: RunCheckpoint, steps: MessageStep[]): string[] {
  const found = steps
    .filter(({ messageCount }) => messageCount <= message_count)
    .flatMap(itemsOfStep)
    .filter((item) => item.kind === 'tool-result')
    .flatMap(({ name, outcome, text }) => {
      const lines = text.split('\n').map((line) => line.trim());
      // The header of a failed result has the word too.
      const line = lines.find((each) => /[eE]rror/.test(each) && !each.endsWith('{'));
      if (line === undefined && outcome !== 'error' && outcome !== 'denied') return [];
      return `${name ?? 'tool'}: ${(line ?? lines.find((each) => each.length > 12) ?? text).slice(0, 200)}`;
    });
  const isHeader = (blocker: string): boolean => blocker === 'Tool call feedback';
  if (found.length !== blockers.length) return blockers;
  return [...new Set(blockers.map((blocker, index) => (isHeader(blocker) && found[index]) || blocker))];
}

export function haltNotice(checkpoint: RunCheckpoint, steps: MessageStep[], place: Place): Notice {
  const field = (name: string, label: string, value: string | string[]): Field => ({
    name,
    label,
    group: '',
    value,
    format: Array.isArray(value) ? 'list' : 'text',
  });
  return {
    tone: 'warning',
    title: headline(checkpoint),
    text: 'The run stopped before it had finished.',
    fields: [
      field('original_objective', 'Objective', checkpoint.original_objective),
      field('completed_actions', 'Progress', progressOf(checkpoint)),
      field('blockers', 'Blockers', readableBlockers(checkpoint, steps)),
      field('next_intended_action', 'Next action', checkpoint.next_intended_action),
    ],
    snippets: [continuation(checkpoint.session_id, place)],
  };
}
