import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText } from '#core/io/text.ts';
import type { History } from '#core/library/contract/history.ts';
import { folderSource, keptBytes } from '../kit/json-folder/source.ts';
import { noChannel } from '../kit/no-channel.ts';
import { usualFileChanges } from '../kit/usual-tools.ts';
import type { Machine, Source } from '../source.ts';
import { guidanceFor, prepareFork } from './fork.ts';
import { enactFormat } from './format.ts';

/** enact itself writes no checkpoints to disk. Its home also holds secrets, so only `sessions` folders count. */
function discover({ home, env }: Machine): string[] {
  const cwd = env.ENACT_HOME || join(home, '.enact');
  const files = globSync('{agents,projects}/*/sessions/{ckpt_,checkpoint}*.{json,jsonl}', { cwd });
  return [...new Set(files.map((file) => join(cwd, dirname(file))))].sort();
}

function* asArray(history: History): Generator<string> {
  yield '[';
  for (const [index, checkpoint] of history.checkpoints().entries()) {
    yield `${index === 0 ? '' : ','}\n${decodeText(keptBytes(history, checkpoint)).trim()}`;
  }
  yield '\n]\n';
}

export const enact: Source = {
  name: 'enact',
  version: 2,
  label: 'enact',
  reads: 'a file of checkpoints (one, an array or JSON Lines), or a folder of such files',
  limits: 'enact’s event logs and snapshots are not read.',
  ...folderSource(enactFormat),
  discover,
  exportNative: (history, checkpoint) => ({
    extension: 'json',
    chunks: () => (checkpoint ? [keptBytes(history, checkpoint)] : asArray(history)),
  }),
  approvals: noChannel('enact'),
  fileChanges: usualFileChanges,
  runsGraphs: true,
  guidanceFor,
  prepareFork,
};
