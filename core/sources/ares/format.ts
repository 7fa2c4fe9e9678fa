import { decodeText } from '#core/io/text.ts';
import type { SessionFacts } from '#core/library/contract/updates.ts';
import type { Notice } from '#shared/model/field.ts';
import type { SessionStatus } from '#shared/model/session.ts';
import type { FolderFormat, Pointer, Run, Seen } from '../kit/json-folder/format.ts';
import {
  checkpointSchema,
  POINTER_SUFFIX,
  refOf,
  stepFileName,
  stoppage,
  toMilliseconds,
  type Header,
} from './checkpoint.ts';
import { expiryField, headerFields } from './fields.ts';
import { checkpointUpdate, summarize, summarySchema, type Summary } from './steps.ts';

/** The target is only ever compared with the names of files already read, and never opened. */
function readPointer(name: string, bytes: Uint8Array): Pointer | null {
  if (!name.endsWith(POINTER_SUFFIX)) return null;
  const target = decodeText(bytes).trim();
  if (/^[[{]\s*["{]/.test(target)) return null;
  if (target === '') throw new Error('This pointer is empty, or still being written.');
  if (/[/\\\n]/.test(target) || target === '..') {
    throw new Error('This pointer does not name a file in its own folder, so it is not followed.');
  }
  return { run: name.slice(0, -POINTER_SUFFIX.length), target };
}

function statusOf({ status }: Header): SessionStatus {
  if (typeof status === 'string') return status === 'Completed' ? 'completed' : 'running';
  return 'Failed' in status ? 'failed' : 'halted';
}

function noticesOf({ pointer, steps, missing }: Run<Summary>, head: Seen<Summary>): Notice[] {
  const notices: Notice[] = [];
  const { header } = head.summary;
  const stop = stoppage(header.status);
  if (stop) {
    notices.push({
      tone: stop.name === 'Failed' ? 'error' : 'warning',
      title: `${stop.name} at step ${header.step}`,
      text: stop.reason || 'ares recorded no reason.',
      ...(header.ttl_secs !== null && { fields: [expiryField(header)] }),
    });
  }
  if (pointer && !missing && !steps.some(({ file, present }) => present && file === pointer.target)) {
    notices.push({
      tone: 'warning',
      title: 'ares cannot resume this session',
      text: `Its pointer names ${pointer.target}, which is missing or unreadable. Fork a step to continue from it.`,
    });
  }
  return notices;
}

function session(run: Run<Summary>): SessionFacts {
  const { steps, first, last, pointer, folder } = run;
  const head = steps.find(({ file }) => file === pointer?.target) ?? last;
  const { header } = head.summary;
  const times = steps
    .flatMap(({ summary }) => toMilliseconds(summary.header.timestamp) ?? [])
    .sort((a, b) => a - b);
  return {
    title: steps.find(({ summary }) => summary.title)?.summary.title ?? `${header.agent_name}: ${first.run}`,
    status: statusOf(header),
    startedAt: times[0] ?? null,
    lastActivityAt: times.at(-1) ?? null,
    head: head.nativeId,
    fields: headerFields(header),
    notices: noticesOf(run, head),
    address: { folder },
  };
}

export const aresFormat: FolderFormat<typeof checkpointSchema, Summary> = {
  what: 'an ares checkpoint',
  textKeys: ['title', 'Failed', 'Halted'],
  schema: checkpointSchema,
  summary: summarySchema,
  readPointer,
  prefers: ({ file, run, summary }) => file === stepFileName(run, summary.header.step),
  mark: (checkpoint) => ({
    run: checkpoint.session_id,
    ref: refOf(checkpoint),
    // ares keeps one file per session and step, whatever the checkpoint's own id says.
    nativeId: `${checkpoint.session_id}_${checkpoint.step}`,
    order: Number(checkpoint.step),
    summary: summarize(checkpoint),
  }),
  step: (step) => ({ checkpoints: [checkpointUpdate(step)] }),
  session,
};
