import { dirname } from 'node:path';
import { fitShape } from '#core/io/shape.ts';
import type { History, KeptCheckpoint, KeptRecord } from '#core/library/contract/history.ts';
import { asObject } from '#shared/json.ts';
import { transcriptSource } from '../kit/transcript/source.ts';
import { allRecords, bytesOf, ownAmong, recordsInOrder, withNewlines } from '../kit/transcript/write.ts';
import { usualFileChanges } from '../kit/usual-tools.ts';
import type { Candidate, Detection, Source } from '../source.ts';
import { prepareFork, resumeOf } from './fork.ts';
import { journalFormat } from './format.ts';
import { RECORDS } from './records.ts';

function detect(candidate: Candidate): Detection | null {
  if (candidate.kind !== 'file' || asObject(candidate.values[0]).type !== 'stepback-run') return null;
  const fit = fitShape(RECORDS['stepback-run'], candidate.values[0], 'a Stepback journal');
  return fit.fits ? { store: candidate.alone ? candidate.path : dirname(candidate.path) } : fit;
}

function recordsOf(history: History, checkpoint: KeptCheckpoint | null): KeptRecord[] {
  if (!checkpoint) return allRecords(history);
  const steps = history.pathTo(checkpoint.nativeId).map((step) => step.nativeId);
  const end = history.records(checkpoint.nativeId)[0]?.order ?? 0;
  return recordsInOrder(history, [null, ...steps]).filter(({ order }) => order <= end);
}

/** The runs of agents that use `stepback/agent` or `stepback gate`. */
export const stepback: Source = {
  name: 'stepback',
  version: 2,
  label: 'Stepback client',
  reads: 'a journal written by the agent client, or a folder of them',
  ...transcriptSource(journalFormat),
  // The folder beside the library is added by itself, and there is no other usual place.
  discover: () => [],
  detect,
  exportNative: (history, checkpoint) => ({
    extension: 'jsonl',
    chunks: () => withNewlines(bytesOf(recordsOf(history, checkpoint))),
  }),
  neededUpTo: (history, checkpoint) => ({ records: ownAmong(history, recordsOf(history, checkpoint)) }),
  approvals: {
    obstacle: 'Its calls come to the inbox when the agent’s code asks with `run.ask` or `stepback gate`.',
  },
  fileChanges: usualFileChanges,
  guidanceFor: ({ history, nativeId, store }) => resumeOf(history, nativeId, store),
  prepareFork,
};
