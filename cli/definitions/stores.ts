import { InvalidArgumentError, type Command } from 'commander';
import { withEngine } from '../run.ts';
import { assignments, define, nonEmpty } from './define.ts';

function dayCount(text: string): number | 'all' {
  if (text === 'all') return text;
  if (!/^[1-9]\d{0,3}$/.test(text))
    throw new InvalidArgumentError('Give a number of days from 1 to 9999, or "all".');
  return Number(text);
}

const DAYS = [
  '--days <number>',
  'read only a URL\'s sessions of the last days, and those that wait; "all" lifts the limit',
  dayCount,
] as const;

export function defineStoreCommands(program: Command): void {
  define(program, 'add', 'read an agent’s runs from a file, folder or URL', [
    'checkpoints.sqlite',
    '~/.claude ./runs',
    'postgres://app@db.example.com/agents --days 30',
    'http://127.0.0.1:2024 --ask-credential < key.txt',
  ])
    .argument('<path...>', 'a file, a folder or a URL', (path, earlier: string[] = []) => [
      ...earlier,
      nonEmpty(path),
    ])
    .option(...DAYS)
    .option('--ask-credential', "ask for a URL's password or key, or read it from standard input")
    .action(withEngine(async () => (await import('../commands/stores.ts')).add, { readsWholeStores: true }));

  define(program, 'configure', 'show or change the settings of a store with a URL', [
    'STORE --days all',
    'STORE --allow-rules',
  ])
    .argument('<store>', 'its id or URL', nonEmpty)
    .option(...DAYS)
    .option('--allow-rules', 'let allow rules approve its calls from now on')
    .option('--no-allow-rules', 'let only deny rules decide its calls, as at first')
    .action(withEngine(async () => (await import('../commands/stores.ts')).configure));

  define(program, 'sync', 'read what is new in every store', ['']).action(
    withEngine(async () => (await import('../commands/stores.ts')).sync),
  );

  define(program, 'stores', 'list the stores and their problems', ['']).action(
    withEngine(async () => (await import('../commands/stores.ts')).stores),
  );

  define(program, 'remove', 'stop reading a store', ['checkpoints.sqlite', 'STORE --delete-history'])
    .argument('<store>', 'its id or path', nonEmpty)
    .option('--delete-history', 'also delete its sessions from the library, for good')
    .action(withEngine(async () => (await import('../commands/stores.ts')).remove));

  define(program, 'pair', "connect to the server that takes a store's decisions", [
    'STORE',
    'STORE < secret.txt',
  ])
    .argument('<store>', 'its id or path', nonEmpty)
    .option('--set <name=value>', 'an input of the pairing form; may be repeated', assignments)
    .addHelpText(
      'after',
      '\nA terminal is asked for the other inputs. Piped input gives the secrets, one a line.',
    )
    .action(withEngine(async () => (await import('../commands/pair.ts')).pair));
}
