import type { Command } from 'commander';
import { withEngine } from '../run.ts';
import { countUpTo, define, nonEmpty } from './define.ts';
import { withFilters } from './reports.ts';

export function defineFileCommands(program: Command): void {
  define(program, 'files', 'list the files that a step changed, or a session in all', [
    'SESSION',
    'CHECKPOINT --patch',
    'SESSION --after CHECKPOINT',
  ])
    .argument('<id>', "a session's or a checkpoint's id or native id")
    .option('--after <checkpoint>', 'all that changed after this earlier step', nonEmpty)
    .option('--patch', 'print a diff that git apply takes')
    .action(withEngine(async () => (await import('../commands/files.ts')).files));

  withFilters(
    define(program, 'changed', 'find the sessions that changed a file, the latest first', [
      'src/tax.js',
      'migrations/ --project shop',
    ]),
  )
    .argument('<path>', 'a path, or a part of one', nonEmpty)
    .option('--limit <count>', 'the most sessions to print', countUpTo(1000), 100)
    .action(withEngine(async () => (await import('../commands/files.ts')).changed));
}
