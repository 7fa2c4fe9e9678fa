import { Option, type Command } from 'commander';
import { withEngine } from '../run.ts';
import { callNumber, countedFromOne, define, jsonArgument, nonEmpty, once, seconds } from './define.ts';

function callOption(): Option {
  return new Option('--call <n>', 'only this call, counted from 1').argParser(
    once(callNumber, 'Run the command once for each call.'),
  );
}

function seenOption(): Option {
  return new Option('--seen <stamp>', 'refuse if a file has changed since `pending` showed it').argParser(
    once(nonEmpty),
  );
}

export function defineApprovalCommands(program: Command): void {
  define(program, 'pending', 'show what agents are waiting for', ['', '--session SESSION --all'])
    .option('--session <session>', 'only this session', nonEmpty)
    .option('--all', 'include answers that failed, or that the agent has not yet used')
    .option('--read-outside', "also compare with files outside the run's folder")
    .action(withEngine(async () => (await import('../commands/pending.ts')).pending));

  define(program, 'approve <id>', 'let a waiting tool call run', [
    'ID',
    `ID --call 2 --arguments '{"path": "build"}'`,
    'ID --suggestion 1',
  ])
    .addOption(callOption())
    .option('--arguments <json>', 'run the call with these arguments instead', once(jsonArgument))
    .addOption(new Option('--for-session', 'also approve such calls from now on').conflicts('arguments'))
    .addOption(
      new Option(
        '--suggestion <n>',
        'also grant this permission that the agent suggests, as `pending` lists it',
      )
        .argParser(once(countedFromOne('Suggestions')))
        .conflicts(['arguments', 'forSession']),
    )
    .option('--continue', "then start the store's resume command")
    .addOption(seenOption())
    .action(withEngine(async () => (await import('../commands/decide.ts')).approve));

  define(program, 'reject <id>', 'refuse a waiting tool call', ['ID --reason "Use the staging database"'])
    .addOption(callOption())
    .option('--reason <text>', 'what the agent is told', once(String))
    .addOption(new Option('--abort', "also end the agent's turn").conflicts('reason'))
    .action(withEngine(async () => (await import('../commands/decide.ts')).reject));

  define(program, 'respond <id>', "give a message in place of a tool's result", ['ID --message "It is 21 C"'])
    .addOption(callOption())
    .requiredOption('--message <text>', 'what the agent gets as the result', once(String))
    .action(withEngine(async () => (await import('../commands/decide.ts')).respond));

  define(program, 'answer <id>', 'answer a free-form question', [`ID --value '"blue"'`, 'ID --value true'])
    .requiredOption('--value <json>', 'the answer', once(jsonArgument))
    .option('--fixed-order', 'its node has several calls, but always asks in the same order')
    .action(withEngine(async () => (await import('../commands/decide.ts')).answer));

  define(program, 'choose <id> <answers...>', "answer an agent's multiple-choice questions, in order", [
    `ID Postgres '["Lint", "Tests"]'`,
  ]).action(withEngine(async () => (await import('../commands/decide.ts')).choose));

  define(program, 'hand-back <id>', "leave a request to the agent's own terminal", ['ID']).action(
    withEngine(async () => (await import('../commands/decide.ts')).handBack),
  );

  define(program, 'withdraw <id>', 'take back a decision that the agent has not used', ['ID']).action(
    withEngine(async () => (await import('../commands/decide.ts')).withdraw),
  );

  define(program, 'retry <id>', 'deliver a failed decision again', ['ID'])
    .addOption(seenOption())
    .action(withEngine(async () => (await import('../commands/decide.ts')).retry));

  define(program, 'wait', "block until a session's approvals are delivered", ['SESSION && node agent.js'])
    .argument('<session>', 'its id or native id')
    .option('--timeout <seconds>', 'fail after this long', seconds)
    .option('--store <path>', 'add this store first, and look for the native id only there', nonEmpty)
    .option('--answered', 'fail unless an answer then waits for the agent')
    .action(withEngine(async () => (await import('../commands/wait.ts')).wait));

  define(program, 'gate', 'ask for approval of the call on standard input, and block until it is decided', [
    '--timeout 600 < request.json',
  ])
    .option('--timeout <seconds>', 'reject after this long', seconds)
    .option('--durable', 'if the caller dies, keep the request for when it asks the same again')
    .option('--lifeline', 'read one line, and take the end of the input to mean that the caller has died')
    .addHelpText(
      'after',
      '\nA request: {"session": "deploy", "name": "shell", "arguments": {"command": "make"}}',
    )
    .action(async function (this: Command) {
      await (await import('../commands/gate.ts')).gate(this.optsWithGlobals());
    });

  define(program, 'demo', 'run a small scripted agent that waits for your approval', ['', '--run FORK'])
    .option('--run <id>', 'continue this demo run or fork, by its native id', nonEmpty)
    .addOption(new Option('--lifeline', 'end when standard input does').hideHelp())
    .action(withEngine(async () => (await import('../commands/demo.ts')).demo));
}
