import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { JsonObject } from '#shared/json.ts';
import type { Gateway } from './gateway.ts';
import type { Reply, Script } from './scripted-model.ts';

const FILES: Record<string, string> = {
  'package.json': '{ "name": "ledger-import", "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/amount.js': `/** Parses an amount from a bank export into cents. */
export function parseAmount(text) {
  return Math.floor(parseFloat(text) * 100);
}
`,
  'src/import.js': `import { parseAmount } from './amount.js';

export function importStatement(csv) {
  const [, ...rows] = csv.trim().split('\\n');
  return rows.map((row) => {
    const [date, payee, amount] = row.split(';');
    return { date, payee, cents: parseAmount(amount) };
  });
}
`,
  'src/report.js': `export function formatTotal(entries) {
  const total = entries.reduce((sum, entry) => sum + entry.cents / 100, 0);
  return \`Total: \${total}\`;
}
`,
  'test/import.test.js': `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { importStatement } from '../src/import.js';

test('the March statement adds up to its closing balance', () => {
  const entries = importStatement(readFileSync('data/march.csv', 'utf8'));
  assert.equal(entries.reduce((sum, entry) => sum + entry.cents, 0), 121_566);
});
`,
  'data/march.csv':
    'date;payee;amount\n2026-03-02;Payroll;2,450.00\n2026-03-03;Rent;-1,150.00\n2026-03-09;Groceries;-64.35\n2026-03-14;Hosting;-19.99\n',
};

const RUN_TESTS: [string, JsonObject] = [
  'bash',
  { command: "node --test --test-reporter=tap | grep -E '^(not )?ok|expected:|actual:|^# (pass|fail)'" },
];

function patch(path: string, hunk: string): [string, JsonObject] {
  return [
    'apply_patch',
    { patch: `*** Begin Patch\n*** Update File: ${path}\n@@\n${hunk}\n*** End Patch\n` },
  ];
}

const OLD_PARSE = ' export function parseAmount(text) {\n-  return Math.floor(parseFloat(text) * 100);';

const MAIN: Reply[] = [
  {
    thought: 'A total that is far off points at parsing and not at arithmetic. The test will show how far.',
    text: 'I’ll read the importer and the statement, then run the test.',
    calls: [
      ['read_file', { path: 'src/import.js' }],
      ['read_file', { path: 'src/amount.js' }],
      ['read_file', { path: 'data/march.csv' }],
    ],
  },
  { calls: [RUN_TESTS] },
  {
    thought:
      'parseFloat stops at the comma, so 2,450.00 is 2. Flooring a binary fraction can also lose a cent.',
    text: `There are two faults, both in \`parseAmount\`:

1. **Thousands separators.** \`parseFloat('2,450.00')\` stops at the comma and gives \`2\`, so payroll and rent are all but lost.
2. **Floating point.** \`19.99 * 100\` is \`1998.9999999999998\`, and \`Math.floor\` turns that into the wrong number of cents.

I can parse the digits directly, with no floats, or keep \`parseFloat\` and round. Which do you prefer?`,
  },
  {
    text: 'I’ll split the amount into whole units and cents, and reject anything else.',
    calls: [
      patch(
        'src/amount.js',
        `${OLD_PARSE}
+  const match = /^(-?)(\\d{1,3}(?:,\\d{3})*|\\d+)(?:\\.(\\d{1,2}))?$/.exec(text.trim());
+  if (!match) throw new Error(\`Not an amount: \${text}\`);
+  const [, sign, units, cents = ''] = match;
+  const total = Number(units.replaceAll(',', '')) * 100 + Number(cents.padEnd(2, '0'));
+  return sign ? -total : total;
 }`,
      ),
    ],
  },
  { calls: [['tools_search', { query: 'spawn_agent wait_agent' }]] },
  {
    text: 'While I test this, a subagent will look for the same mistake elsewhere.',
    calls: [
      [
        'spawn_agent',
        {
          task_name: 'audit_money',
          text: 'Read src/report.js and say where it holds money in a float. Change nothing.',
          fork_turns: 'none',
        },
      ],
    ],
  },
  { calls: [RUN_TESTS] },
  { calls: [['wait_agent', {}]] },
  {
    text: 'The test passes. I’ll normalise the statement too, so that other tools can read it.',
    calls: [['bash', { command: "sed -i 's/,//g' data/march.csv" }]],
  },
  {
    text: 'Understood: the statement stays as the bank wrote it.\n\n`parseAmount` now works on digits, and March adds up to its closing balance of 1,215.66. The audit found one more float, in `formatTotal`.',
  },
  {
    calls: [
      [
        'write_handoff',
        {
          notes: `Goal: exact money handling in ledger-import.
Done: parseAmount in src/amount.js parses digits into cents. The March test passes.
Constraint: never edit files under data/.
Next: formatTotal in src/report.js sums floats. Sum cents, format once, and run the tests.`,
        },
      ],
    ],
  },
  { calls: [['new_context', {}]] },
  { calls: [['read_file', { path: 'src/report.js' }]] },
  {
    thought: 'Sum in cents, and divide only to format.',
    text: 'I’ll sum the cents and format the total once, then run the tests again.',
    calls: [
      patch(
        'src/report.js',
        ` export function formatTotal(entries) {
-  const total = entries.reduce((sum, entry) => sum + entry.cents / 100, 0);
-  return \`Total: \${total}\`;
+  const cents = entries.reduce((sum, entry) => sum + entry.cents, 0);
+  return \`Total: \${(cents / 100).toLocaleString('en-US', { minimumFractionDigits: 2 })}\`;
 }`,
      ),
      RUN_TESTS,
    ],
  },
];

const SUBAGENT: Reply[] = [
  { calls: [['read_file', { path: 'src/report.js' }]] },
  {
    text: '`formatTotal` divides each entry by 100 before it adds them, so rounding errors build up, and it prints the sum unformatted. It should add cents and divide once.',
    delayMs: 6000,
  },
];

const FORK: Reply[] = [
  { text: 'I’ll check what else calls it first.', calls: [['read_file', { path: 'src/import.js' }]] },
  // Still being answered when the example is saved.
  { text: 'Only the importer does.', delayMs: 60_000 },
];

export const EXAMPLE_COMPACTION: JsonObject = { mode: 'handoff' };

export function exampleScript(): Script {
  const [main, subagent, fork] = [[...MAIN], [...SUBAGENT], [...FORK]];
  const lastInput = new Map<Reply[], number>();
  return (conversation, request) => {
    const isSubagent = conversation.includes('Change nothing.') && !conversation.includes('spawn_agent');
    const script = conversation.includes('Keep parseFloat') ? fork : isSubagent ? subagent : main;
    const reply = script.shift() ?? { failure: 'The script has ended.' };
    // About four characters make a token, and a provider caches the unchanged start in blocks.
    const input = Math.round(JSON.stringify(request).length / 4);
    const output = Math.round(JSON.stringify(reply).length / 3);
    const previous = lastInput.get(script) ?? 0;
    lastInput.set(script, input);
    const cached = previous < input ? previous - (previous % 128) : 0;
    return { delayMs: 700 + output * 14, ...reply, tokens: { input, cached, output } };
  };
}

/** A coding task that ends with a queued message and an approval, while its fork waits for the model. */
export async function exampleRun(gateway: Gateway, workspace: string): Promise<void> {
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), content);
  }
  const rename = (id: string, title: string): Promise<unknown> =>
    gateway.request({ type: 'rename_session', session_id: id, title }, 'accepted');

  const session = await gateway.createSession(workspace);
  await gateway.say(
    session,
    'The March statement imports with the wrong total. Find out why before you change anything.',
  );
  await gateway.answer(session, 'approved');
  await gateway.untilTurnsEnded(session, 1);
  await rename(session, 'Fix the wrong total in statement imports');

  await gateway.say(session, 'Parse the digits. No floats anywhere near money.');
  await gateway.answer(session, 'approved');
  await gateway.answer(session, 'approved');
  await gateway.answer(session, {
    denied: { rejection: 'That file is the bank’s own export. Leave data/ alone.' },
  });
  await gateway.untilTurnsEnded(session, 2);
  // mobius forks only between turns.
  const fork = await gateway.forkAtFirstAnswer(session);

  await gateway.say(session, 'Start a fresh context, then fix formatTotal as well.');
  await gateway.untilAsked(session);
  await gateway.say(session, 'After that, add a test for a refund written as (19.99).');
  await gateway.say(session, 'And mention the stricter parsing in the README.');

  await rename(fork, 'Try rounding in place of a parser');
  await gateway.say(fork, 'Keep parseFloat and round. I want to compare it with the other approach.');
  await gateway.until(fork, ({ active_model_step: step }) => JSON.stringify(step).includes('"step_index":1'));
}
