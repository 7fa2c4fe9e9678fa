import { parseJson } from '#shared/json.ts';
import type { Field } from '#shared/model/field.ts';
import { lastValidSecond, stoppage, toMilliseconds, type AresCheckpoint, type Header } from './checkpoint.ts';

type Reading = Pick<Field, 'value' | 'format'>;

function moment(second: string | bigint, format: 'time' | 'deadline'): Reading {
  const at = toMilliseconds(second);
  return at === null
    ? { value: `Unix second ${second}, beyond any date`, format: 'text' }
    : { value: at, format };
}

export function expiryField(header: Header): Field {
  const second = lastValidSecond(header);
  const reading: Reading = second === null ? { value: 'never', format: 'text' } : moment(second, 'deadline');
  return { name: 'expires', label: 'Expiry', group: 'Lifetime', ...reading };
}

export function headerFields(header: Header): Field[] {
  const { id, agent_name, session_id, step, timestamp, ttl_secs, status } = header;
  const stop = stoppage(status);
  const group = 'Checkpoint';
  return [
    { name: 'id', label: 'Id', group, value: id, format: 'code' },
    { name: 'agent_name', label: 'Agent name', group, value: agent_name, format: 'text' },
    { name: 'session_id', label: 'Session id', group, value: session_id, format: 'code' },
    { name: 'step', label: 'Step', group, value: parseJson(step), format: 'count' },
    {
      name: 'status',
      label: 'Status',
      group,
      value: stop ? `${stop.name}: ${stop.reason}` : status,
      format: 'text',
    },
    { name: 'timestamp', label: 'Timestamp', group: 'Lifetime', ...moment(timestamp, 'time') },
    {
      name: 'ttl_secs',
      label: 'TTL (seconds)',
      group: 'Lifetime',
      value: parseJson(ttl_secs ?? 'null'),
      format: 'count',
    },
    expiryField(header),
  ];
}

export function checkpointFields(checkpoint: AresCheckpoint): Field[] {
  const { messages, tool_calls, partial_results } = checkpoint;
  const group = 'So far';
  return [
    { name: 'messages', label: 'Messages', group, value: messages.length, format: 'count' },
    { name: 'tool_calls', label: 'Tool calls', group, value: tool_calls.length, format: 'count' },
    { name: 'partial_results', label: 'Partial results', group, value: partial_results, format: 'list' },
    ...headerFields(checkpoint),
  ];
}
