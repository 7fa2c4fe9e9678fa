import { watchTranscripts } from '../kit/transcript/files.ts';
import { withNewlines } from '../kit/transcript/write.ts';
import type { Source } from '../source.ts';
import { fileChanges } from './file-changes.ts';
import { prepareFork } from './fork.ts';
import { codexHome, hook } from './hook.ts';
import { layoutSchema, neededUpTo } from './bundled.ts';
import { linesOf, wholeRollout } from './kept-lines.ts';
import { detect, discover, layout } from './layout.ts';
import { openStore } from './reader.ts';
import { guidanceFor, replying } from './reply.ts';
import { restore } from './restore.ts';
import { server } from './server/index.ts';
import { scrubCursor } from './scrub.ts';

export const codex: Source = {
  name: 'codex',
  version: 3,
  label: 'Codex',
  reads: 'a Codex folder such as ~/.codex, or one rollout file',
  discover,
  detect,
  watch: (store) => watchTranscripts(layout, store),
  open: openStore,
  scrubCursor,
  exportNative: (history, checkpoint) => ({
    extension: 'jsonl',
    chunks: () => withNewlines(linesOf(wholeRollout(history, checkpoint?.nativeId ?? null))),
  }),
  neededUpTo,
  layoutSchema,
  approvals: {
    obstacle:
      'To answer Codex’s permission prompts in the inbox, switch its background server or its hook on ' +
      'in Settings, or run `stepback hook server codex on`.',
  },
  hook,
  server,
  fileChanges,
  guidanceFor,
  replying,
  prepareFork,
  storeForImport: (_folder, machine) => codexHome(machine),
  restore,
};
