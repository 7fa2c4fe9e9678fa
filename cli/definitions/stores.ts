import type { Command } from 'commander';
import { withEngine } from '../run.ts';
import { assignments, define, nonEmpty } from './define.ts';

export function defineStoreCommands(program: Command): void {
  define(program, 'add', 'detect, register and read stores', ['checkpoints.sqlite', '~/.claude ./runs'])
    .argument('<path...>', 'a file or folder', (path, earlier: string[] = []) => [...earlier, nonEmpty(path)])
    .action(withEngine(async () => (await import('../commands/stores.ts')).add, { readsWholeStores: true }));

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
