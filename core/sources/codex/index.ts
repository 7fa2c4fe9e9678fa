import { watchTranscripts } from '../kit/transcript/files.ts';
import { withNewlines } from '../kit/transcript/write.ts';
import type { Source } from '../source.ts';
import { prepareFork } from './fork.ts';
import { linesOf, wholeRollout } from './kept-lines.ts';
import { detect, discover, layout } from './layout.ts';
import { openStore } from './reader.ts';
import { restore } from './restore.ts';

export const codex: Source = {
  name: 'codex',
  label: 'Codex',
  reads: 'a Codex folder such as ~/.codex, or one rollout file',
  discover,
  detect,
  watch: (store) => watchTranscripts(layout, store),
  open: openStore,
  exportNative: (history, checkpoint) => ({
    extension: 'jsonl',
    chunks: () => withNewlines(linesOf(wholeRollout(history, checkpoint?.nativeId ?? null))),
  }),
  approvals: {
    obstacle:
      'Codex does not write its approval requests to a file. It would have to ask through a hook that ' +
      '`stepback hook install codex` adds, a command that is not in this version yet.',
  },
  prepareFork,
  restore,
};
