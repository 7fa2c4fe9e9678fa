import { dirname } from 'node:path';
import { realPath } from '#core/io/real-path.ts';
import { watchTranscripts } from '../kit/transcript/files.ts';
import { TranscriptReader } from '../kit/transcript/reader.ts';
import { bytesOf, withNewlines } from '../kit/transcript/write.ts';
import type { Source } from '../source.ts';
import { fileChanges } from './file-changes.ts';
import { prepareFork, recordsUpTo } from './fork.ts';
import { formatOf } from './format.ts';
import { hook } from './hook.ts';
import { detect, discover, layoutOf } from './layout.ts';
import { replying } from './reply.ts';
import { restore, wholeTranscript } from './restore.ts';
import { homeOf, resumeGuidance } from './resume.ts';
import { scrubCursor } from './scrub.ts';
import { userSettingsFile } from './settings-files.ts';

export const claudeCode: Source = {
  name: 'claude-code',
  version: 2,
  label: 'Claude Code',
  reads:
    'Claude Code’s folder (~/.claude), one project’s folder in it, a folder of transcripts, or one transcript',
  discover,
  detect,
  watch: (store) => watchTranscripts(layoutOf(store), store),
  open: (store) => new TranscriptReader(formatOf(store), store),
  scrubCursor,
  exportNative: (history, checkpoint) => ({
    extension: 'jsonl',
    chunks: () =>
      checkpoint ? withNewlines(bytesOf(recordsUpTo(history, checkpoint))) : wholeTranscript(history),
  }),
  approvals: {
    obstacle:
      'To answer Claude Code’s permission prompts in the inbox, switch its hook on in Settings, ' +
      'or run `stepback hook install claude-code`.',
  },
  hook,
  fileChanges,
  guidanceFor: ({ store, history, cwd }) => resumeGuidance(homeOf(store, history)?.path ?? store, cwd),
  replying,
  prepareFork,
  storeForImport: (_folder, machine) => realPath(dirname(userSettingsFile(machine))),
  restore,
};
