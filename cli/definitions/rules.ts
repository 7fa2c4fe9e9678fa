import { Option, type Command } from 'commander';
import { withEngine } from '../run.ts';
import { assignments, callNumber, define, nonEmpty } from './define.ts';

const load = (): Promise<typeof import('../commands/rules.ts')> => import('../commands/rules.ts');

function withRuleOptions(command: Command): Command {
  return command
    .option('--tool <name>', "the tool's name, where * stands for anything", nonEmpty)
    .option('--command <argument=pattern>', 'the argument is this one simple shell command', assignments)
    .option('--path <argument=glob>', 'the argument is a path that matches', assignments)
    .option('--text <argument=pattern>', 'the argument is a string that matches', assignments)
    .option('--equals <argument=json>', 'the argument is this value', assignments)
    .addOption(new Option('--session <session>', 'only in this session').conflicts(['project', 'everything']))
    .addOption(new Option('--project <folder>', 'only in this project').conflicts('everything'))
    .option('--everything', 'in every session')
    .option('--reason <text>', 'what the agent is told when the rule denies');
}

export function defineRuleCommands(program: Command): void {
  const rules = define(program, 'rules', 'list, add, edit and revoke the rules that answer for you', [
    '',
  ]).action(withEngine(async () => (await load()).listRules));
  define(rules, 'list', 'list the rules', ['']).action(withEngine(async () => (await load()).listRules));

  const examples = {
    allow: [`--tool Bash --command 'command=npm test *' --project .`, '--from APPROVAL'],
    deny: [`--tool '*' --path 'file_path=/etc/**' --everything --reason "Stay in the project"`],
  };
  for (const effect of ['allow', 'deny'] as const) {
    withRuleOptions(define(rules, effect, `${effect} the calls that match`, examples[effect]))
      .option('--from <approval>', 'start from a narrow rule for this approval, in its session', nonEmpty)
      .option('--call <n>', 'with --from: which of its calls, counted from 1', callNumber)
      .action(withEngine(async () => (await load()).addRule(effect)));
  }
  withRuleOptions(define(rules, 'edit <id>', 'change a rule', ['ID --everything']))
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
