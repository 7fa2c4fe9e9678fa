import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { defineApprovalCommands } from './definitions/approvals.ts';
import { defineBrowseCommands } from './definitions/browse.ts';
import { defineConversationCommands } from './definitions/conversation.ts';
import { defineDebuggingCommands } from './definitions/debugging.ts';
import { define, nonEmpty, portNumber } from './definitions/define.ts';
import { defineFileCommands } from './definitions/files.ts';
import { defineHookCommands } from './definitions/hooks.ts';
import { defineReportCommands } from './definitions/reports.ts';
import { defineRewindCommands } from './definitions/rewind.ts';
import { defineRuleCommands } from './definitions/rules.ts';
import { defineSnapshotCommands } from './definitions/snapshots.ts';
import { defineStoreCommands } from './definitions/stores.ts';
import { defineUpkeepCommands } from './definitions/upkeep.ts';
import { defineWriteCommands } from './definitions/write.ts';

/** `--help` lists its groups in the order of their first commands, and `open` is defined first. */
const EVERYDAY = [
  'open',
  'add',
  'sessions',
  'transcript',
  'search',
  'pending',
  'approve',
  'reject',
  'files',
  'fork',
];

export function createProgram(): Command {
  const program = new Command('stepback')
    .description(manifest.description)
    .option('--library <path>', 'the library to use (default: $STEPBACK_LIBRARY, else your own)', nonEmpty)
    .option('--json', 'print one JSON value instead of text')
    .version(manifest.version, '--version')
    // Without their arguments, the names leave room for the descriptions in 80 columns.
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    // Wrong usage is reported like any other failure.
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText(
      'after',
      '\n"stepback COMMAND --help" gives a command\'s arguments, options and examples.\nExit codes: 0 on success, 1 on failure, 2 on wrong usage.',
    );

  define(program, 'open', 'open the window, as "stepback" alone does', ['--library ./team.sqlite']).action(
    async () => (await import('./commands/open.ts')).open(program.opts()),
  );
  define(
    program.commandsGroup('In a browser:'),
    'serve',
    'give the same interface to a browser on this machine',
    ['--open', '--port 4100', '--keep-address'],
  )
    .option('--port <number>', 'the loopback port to listen on (default: any free one)', portNumber)
    .option('--open', 'open it in your browser')
    .option('--full-access', 'also let the page choose programs to start and files to write')
    .option('--keep-address', 'use the same port and token each time, until the token is revoked')
    .option('--revoke', 'revoke the kept token, stop any server that uses it, and exit')
    .action(async (options) =>
      (await import('./commands/serve.ts')).serve({ ...program.opts(), ...options }),
    );
  defineStoreCommands(program.commandsGroup('Stores:'));
  defineBrowseCommands(program.commandsGroup('Reading runs:'));
  defineConversationCommands(program);
  defineDebuggingCommands(program.commandsGroup('Debugging:'));
  defineReportCommands(program.commandsGroup('Tokens and cost:'));
  defineApprovalCommands(program.commandsGroup('Answering agents:'));
  defineRuleCommands(program.commandsGroup('Rules, the audit and hooks:'));
  defineHookCommands(program);
  defineFileCommands(program.commandsGroup("The project's files:"));
  defineSnapshotCommands(program);
  defineRewindCommands(program);
  defineWriteCommands(program.commandsGroup('Continuing and sharing runs:'));
  defineUpkeepCommands(program.commandsGroup('The library:'));
  program.commandsGroup('Help:').helpCommand(true);
  for (const command of program.commands)
    if (EVERYDAY.includes(command.name())) command.helpGroup('Everyday commands:');
  return program;
}
