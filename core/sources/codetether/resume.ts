import { join } from 'node:path';
import type { Snippet } from '#shared/model/field.ts';
import { shellSnippet } from '../kit/shell.ts';
import { DATA_FOLDER } from './layout.ts';

/** Where a session ran, and the data folder that holds it, as far as either is known. */
export interface Place {
  cwd: string | null;
  data: string | null;
}

/** A `codetether` command that finds the session's data folder, wherever that is now. */
export function codetetherCommand(label: string, words: string[], { cwd, data }: Place): Snippet {
  const isUsual = data === null || (cwd !== null && data === join(cwd, DATA_FOLDER));
  const command = ['codetether', ...words];
  return shellSnippet(label, isUsual ? command : ['env', `CODETETHER_DATA_DIR=${data}`, ...command], cwd);
}

export function continuation(sessionId: string, place: Place, prompt = 'Continue.'): Snippet {
  // An id may begin with a dash, which would be taken for an option.
  const session = sessionId.startsWith('-') ? [`--session=${sessionId}`] : ['--session', sessionId];
  return codetetherCommand('Continue it', ['run', ...session, prompt], place);
}
