import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '#core/io/real-path.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Guidance } from '#shared/model/field.ts';
import type { BuiltInCommand, Replying, ResumeTarget } from '../replying.ts';
import { destinationOf, resumeGuidance, type Destination } from './destination.ts';
import { codexHome } from './hook.ts';
import { addressOf } from './kept-lines.ts';
import { isUuid } from './layout.ts';

const SYSTEM_LOCKS = '/proc/locks';
const PLAIN_FOLDER =
  'This folder is in no git repository, so git cannot undo what Codex changes. Codex runs there only with `--skip-git-repo-check`, which leaves its sandbox and approvals as they are.';

function placeOf({ store, history }: ResumeTarget): Destination | null {
  const address = addressOf(history);
  const current = address.rollouts.at(-1);
  if (!current || !isUuid(current.thread)) return null;
  const destination = destinationOf(store, address, current, current.archived);
  return address.alone ? { ...destination, path: store } : destination;
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

export function guidanceFor(target: ResumeTarget): Guidance | null {
  const place = placeOf(target);
  return place && resumeGuidance(place, target.cwd, target.model, true);
}

export const replying: Replying = {
  command(target, machine): BuiltInCommand {
    const { nativeId, cwd, model, isPlanned, history } = target;
    const { root, archived } = placeOf(target) ?? {};
    if (!root || !isUuid(nativeId))
      throw new StepbackError('unsupported', 'This rollout is not in a folder of Codex’s.');
    if (archived && !isPlanned)
      throw new StepbackError(
        'unsupported',
        'This thread is archived. To take it out of the archive, run the command that “Continue…” shows.',
      );
    // Under another default model, Codex would compact the conversation before it goes on.
    const options = [...(model ? [`--model=${model}`] : []), `--cd=${cwd}`];
    // The folder that a fork has yet to make will be a worktree if its parent's is in a repository.
    const folder = cwd && existsSync(cwd) ? cwd : history.cwd;
    const isPlain = !isInRepository(realPath(folder ?? '/'));
    if (isPlain) options.push('--skip-git-repo-check');
    return {
      warnings: isPlain ? [PLAIN_FOLDER] : [],
      words: ['codex', 'exec', ...options, 'resume', nativeId, '-'],
      variables: realPath(root) === realPath(codexHome(machine)) ? {} : { CODEX_HOME: root },
    };
  },

  /** Codex locks a file for each open thread. A kill leaves the file, and only Linux lists which are locked. */
  isOpen(target) {
    const root = placeOf(target)?.root;
    const locks = root && join(root, 'thread-writer-locks');
    if (!locks || !existsSync(locks)) return null;
    const lock = statSync(join(locks, `${target.nativeId}.lock`), { bigint: true, throwIfNoEntry: false });
    if (!lock) return false;
    return existsSync(SYSTEM_LOCKS) ? readFileSync(SYSTEM_LOCKS, 'utf8').includes(`:${lock.ino} `) : null;
  },
};
