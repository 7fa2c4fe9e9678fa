import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { quote } from 'shell-quote';
import type { Guidance, Snippet } from '#shared/model/field.ts';
import type { History } from '../history.ts';
import { addressOf } from './kept-lines.ts';
import { fileName, liveFolder, rootOf, type RolloutName } from './layout.ts';

export interface Destination {
  /** The Codex root that it lies in, if any. */
  root: string | null;
  path: string;
}

/** A store that is one file may lie outside any root. Then a new rollout goes beside it. */
export function destinationOf(store: string, history: History, name: RolloutName): Destination {
  const root = addressOf(history).alone ? rootOf(store) : store;
  return { root, path: join(root ? join(root, liveFolder(name)) : dirname(store), fileName(name)) };
}

export function resumeGuidance({ root, path }: Destination, name: RolloutName, cwd: string | null): Guidance {
  const usualRoot = process.env.CODEX_HOME || join(homedir(), '.codex');
  const folder = join(usualRoot, liveFolder(name));
  const before = [
    ...(root
      ? []
      : [quote(['mkdir', '-p', folder]), quote(['cp', '-n', path, join(folder, fileName(name))])]),
    ...(cwd ? [quote(['cd', cwd])] : []),
  ];
  const variable = root && root !== join(homedir(), '.codex') ? `CODEX_HOME=${quote([root])} ` : '';
  const snippet = (label: string, words: string[]): Snippet => ({
    label,
    language: 'shell',
    code: [...before, variable + quote(['codex', ...words])].join(' && '),
  });
  return {
    text: root
      ? 'Resume it in Codex:'
      : `Codex looks only in its own folder, so these commands copy ${basename(path)} there first.`,
    snippets: [
      snippet('In the terminal', ['resume', name.thread]),
      snippet('Without interaction', ['exec', 'resume', name.thread, 'Continue']),
    ],
  };
}
