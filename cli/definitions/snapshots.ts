import { InvalidArgumentError, type Command } from 'commander';
import { MIN_CAP_BYTES } from '#shared/model/snapshot.ts';
import { withEngine } from '../run.ts';
import { define, nonEmpty } from './define.ts';

const load = (): Promise<typeof import('../commands/snapshots.ts')> => import('../commands/snapshots.ts');

const SWITCHES = {
  on: 'snapshot a project’s files at each step of its agents',
  off: 'take no more, and keep those that there are',
};

function size(text: string): number {
  const [, amount, unit] = /^(\d*\.?\d+) ?([MG])B$/i.exec(text) ?? [];
  const bytes = Math.round(Number(amount) * (unit?.toUpperCase() === 'G' ? 1e9 : 1e6));
  if (Number.isSafeInteger(bytes) && bytes >= MIN_CAP_BYTES) return bytes;
  throw new InvalidArgumentError(`Give a size of at least ${MIN_CAP_BYTES / 1e6}MB, such as 500MB or 5GB.`);
}

export function defineSnapshotCommands(program: Command): void {
  const snapshots = define(
    program,
    'snapshots',
    'turn snapshots of a project’s files on or off, or list them',
    [''],
  ).action(withEngine(async () => (await load()).list));
  for (const [name, description] of Object.entries(SWITCHES)) {
    define(snapshots, name, description, ['~/code/shop', '--every-project'])
      .argument('[folder]', 'the project, or a folder in it', nonEmpty)
      .option('--every-project', 'for every git project that has no choice of its own')
      .hook('preAction', (command) => {
        if ((command.args.length === 0) !== Boolean(command.opts().everyProject))
          command.error('Give either a folder or --every-project.');
      })
      .action(withEngine(async () => (await load()).turn(name === 'on')));
  }
  define(snapshots, 'cap', 'set how much disk all snapshots may take; the oldest go first', ['5GB'])
    .argument('<size>', 'in MB or GB', size)
    .action(withEngine(async () => (await load()).cap));
  define(snapshots, 'delete', 'delete a project’s snapshots', ['~/code/shop --yes'])
    .argument('<folder>', 'the project, or a folder in it', nonEmpty)
    .requiredOption('--yes', 'confirm it; there is no undo')
    .action(withEngine(async () => (await load()).remove));

  // A hook starts it for the work that an agent must not wait for.
  snapshots.command('tidy [folder]', { hidden: true }).action(withEngine(async () => (await load()).tidy));
}
