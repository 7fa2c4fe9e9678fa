import { folderSource, keptBytes } from '../kit/json-folder/source.ts';
import type { Source } from '../source.ts';
import { approvalChannel } from './approvals/channel.ts';
import { fileChanges } from './file-changes.ts';
import { guidanceFor, prepareFork } from './fork.ts';
import { stateFormat } from './format.ts';

export const openaiAgents: Source = {
  name: 'openai-agents',
  version: 3,
  label: 'OpenAI Agents',
  reads: 'a file with a saved RunState, or a folder of them',
  ...folderSource(stateFormat),
  // The SDK saves nothing by itself, so there is no usual place.
  discover: () => [],
  exportNative(history, checkpoint) {
    const bytes = keptBytes(history, checkpoint ?? history.head());
    return { extension: 'json', chunks: () => [bytes] };
  },
  approvals: approvalChannel,
  guessesFolder: true,
  fileChanges,
  guidanceFor,
  prepareFork,
};
