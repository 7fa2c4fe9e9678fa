import { Option, type Command } from 'commander';
import { SESSION_STATUSES } from '#shared/model/session.ts';
import { USAGE_GROUPINGS } from '#shared/model/usage.ts';
import { withEngine } from '../run.ts';
import { define, nonEmpty } from './define.ts';

export function defineBrowseCommands(program: Command): void {
  define(program, 'sessions', 'list sessions, latest first', ['', '--project . --status waiting'])
    .option('--all', 'include subagents')
    .option('--source <name>', 'only this source', nonEmpty)
    .option('--project <path>', 'only this project, by path or folder name', nonEmpty)
    .option('--worktree <path>', 'only this worktree, by path or folder name', nonEmpty)
    .option('--branch <name>', 'only this git branch', nonEmpty)
    .addOption(new Option('--status <status>', 'only this status').choices(SESSION_STATUSES))
    .action(withEngine(async () => (await import('../commands/sessions.ts')).sessions));

  define(program, 'checkpoints', "list a session's checkpoints, oldest first", ['SESSION'])
    .argument('<session>', 'its id or native id')
    .action(withEngine(async () => (await import('../commands/checkpoints.ts')).checkpoints));

  define(program, 'show', 'show a checkpoint with its items, or a session with its fields', ['CHECKPOINT'])
    .argument('<checkpoint>', "its id or native id, or a session's")
    .action(withEngine(async () => (await import('../commands/show.ts')).show));

  define(program, 'usage', 'add up tokens', ['--by model'])
    .addOption(new Option('--by <grouping>', 'what a row is').choices(USAGE_GROUPINGS).default('day'))
    .action(withEngine(async () => (await import('../commands/usage.ts')).usage));
}
