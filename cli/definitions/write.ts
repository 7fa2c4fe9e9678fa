import { Option, type Command } from 'commander';
import { EXPORT_FORMATS } from '#shared/model/export-formats.ts';
import { withEngine } from '../run.ts';
import { define, nonEmpty } from './define.ts';

export function defineWriteCommands(program: Command): void {
  define(program, 'fork', 'start a new run from a checkpoint', ['CHECKPOINT', 'CHECKPOINT --to retry.json'])
    .argument('<checkpoint>', 'its id or native id')
    .option('--to <path>', 'where to write it, if its source lets you choose', nonEmpty)
    .action(withEngine(async () => (await import('../commands/fork.ts')).fork));

  define(program, 'restore', 'write back a session that its agent has deleted', ['SESSION'])
    .argument('<session>', 'its id or native id')
    .action(withEngine(async () => (await import('../commands/fork.ts')).restore));

  define(program, 'export', 'export sessions or checkpoints', [
    'CHECKPOINT -o step.json',
    'SESSION OTHER --redact -o report.stepback.json',
    'SESSION --format markdown | less',
  ])
    .argument('<id...>', "a session's or a checkpoint's")
    .addOption(new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS).default('bundle'))
    .option('--redact', 'mask likely keys, tokens and passwords (best effort)')
    .option('-o, --output <file>', 'write this file instead of standard output', nonEmpty)
    .action(withEngine(async () => (await import('../commands/export.ts')).exportTo));

  define(program, 'import', 'read a bundle into the library', ['report.stepback.json'])
    .argument('<file...>', 'a bundle', (path, earlier: string[] = []) => [...earlier, nonEmpty(path)])
    .action(withEngine(async () => (await import('../commands/stores.ts')).importBundles));
}
