import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { langgraphPackages, ourLanggraph, pythonPackages } from '../../support/peers.ts';

/** Each installs what `teams` needs in one language, and gives the command that starts it. */
export const TEAM_PROGRAMS = {
  async js() {
    const installed = await langgraphPackages('deepagents-js', [...ourLanggraph(), 'deepagents@1.16.2']);
    copyFileSync(join(import.meta.dirname, 'teams.ts'), join(installed, 'teams.ts'));
    return [process.execPath, join(installed, 'teams.ts')];
  },

  async python() {
    const python = await pythonPackages('deepagents-python', [
      'deepagents==0.7.32',
      'langgraph==1.3.6',
      'langchain==1.7.1',
      'langgraph-checkpoint-sqlite==3.1.2',
    ]);
    return [python, join(import.meta.dirname, 'teams.py')];
  },
};
