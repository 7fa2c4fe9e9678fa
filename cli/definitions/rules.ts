import { InvalidArgumentError, Option, type Command } from 'commander';
import { MAX_PAGE_SIZE } from '#shared/limits.ts';
import { withEngine } from '../run.ts';
import { assignments, callNumber, countUpTo, define, nonEmpty, once } from './define.ts';

const load = (): Promise<typeof import('../commands/rules.ts')> => import('../commands/rules.ts');

/** A rule has one of each. Keeping the last would drop a deny in silence, and needing both would match nothing. */
const ONE_EACH = 'Make one rule for each.';
const oneText = once(nonEmpty, ONE_EACH);

function patterns(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const all = assignments(text, earlier);
  const replaced = Object.keys(earlier).find((argument) => all[argument] !== earlier[argument]);
  if (replaced === undefined) return all;
  throw new InvalidArgumentError(`A pattern for "${replaced}" is given twice. ${ONE_EACH}`);
}

function anyValues(argument: string, earlier?: Record<string, string>): Record<string, string> {
  return { ...earlier, [nonEmpty(argument)]: '*' };
}

function withRuleOptions(command: Command): Command {
  return command
    .option('--tool <name>', "the tool's name, where * stands for anything", oneText)
    .option('--command <argument=pattern>', 'the argument is this one simple shell command', patterns)
    .option('--path <argument=glob>', 'the argument is a path that matches', patterns)
    .option('--text <argument=pattern>', 'the argument is a string that matches', patterns)
    .option('--equals <argument=json>', 'the argument is this value', patterns)
    .option('--any <argument>', 'the argument is anything, or missing', anyValues)
    .addOption(
      new Option('--session <session>', 'only in this session')
        .argParser(oneText)
        .conflicts(['project', 'everything']),
    )
    .addOption(
      new Option('--project <folder>', 'only in this project').argParser(oneText).conflicts('everything'),
    )
    .option('--everything', 'in every session')
    .option('--reason <text>', 'what the agent is told when the rule denies')
    .option('--dry-run', 'list the past calls that it would have matched, and save nothing')
    .addOption(
      new Option('--limit <n>', 'a dry run that lists at most this many')
        .argParser(countUpTo(MAX_PAGE_SIZE))
        .implies({ dryRun: true }),
    );
}

function withAllowOptions(command: Command): Command {
  return command
    .option('--only-these-arguments', 'only calls with no argument but those that a condition names')
    .option('--no-only-these-arguments', 'calls may have other arguments')
    .option('--in-chains', 'also as one part of a chain such as "a && b | c", if every part is allowed')
    .option('--no-in-chains', 'never as a part of a chain');
}

export function defineRuleCommands(program: Command): void {
  const rules = define(program, 'rules', 'list, add, edit and revoke the rules that answer for you', [
    '',
  ]).action(withEngine(async () => (await load()).listRules));
  define(rules, 'list', 'list the rules', ['']).action(withEngine(async () => (await load()).listRules));

  const examples = {
    allow: [
      `--tool Bash --command 'command=npm test *' --in-chains --project .`,
      '--from APPROVAL --dry-run',
    ],
    deny: [`--tool '*' --path 'file_path=/etc/**' --everything --reason "Stay in the project"`],
  };
  for (const effect of ['allow', 'deny'] as const) {
    const command = withRuleOptions(
      define(rules, effect, `${effect} the calls that match`, examples[effect]),
    );
    (effect === 'allow' ? withAllowOptions(command) : command)
      .option('--from <approval>', 'start from a narrow rule for this approval, in its session', oneText)
      .option('--call <n>', 'with --from: which of its calls, counted from 1', once(callNumber, ONE_EACH))
      .action(withEngine(async () => (await load()).addRule(effect)));
  }
  withAllowOptions(withRuleOptions(define(rules, 'edit <id>', 'change a rule', ['ID --everything'])))
    .addOption(new Option('--effect <effect>', 'what it does').choices(['allow', 'deny']))
    .action(withEngine(async () => (await load()).editRule));
  define(rules, 'revoke <id>', 'delete a rule', ['ID']).action(
    withEngine(async () => (await load()).revokeRule),
  );

  define(program, 'audit [id]', 'show who or which rule decided what, and how far it got', [
    '',
    '--session SESSION',
  ])
    .option('--session <session>', 'only this session', nonEmpty)
    .action(withEngine(async () => (await import('../commands/audit.ts')).audit));
}
