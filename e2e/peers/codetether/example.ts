// The run that ships as examples/codetether. The tools really run, on this small project.
import { expect } from '@playwright/test';
import type { Agent } from './agent.ts';

export const STOREFRONT = {
  'package.json': `{ "name": "storefront", "type": "module", "scripts": { "test": "node test/totals.js" } }\n`,
  'docs/payments.md': `# Payments

The provider refuses a charge whose lines do not add up to its total.
Refused charges are listed at https://payments.example.com/dashboard/charges?status=refused
`,
  'src/totals.js': `export function lineTotal({ price, quantity }, discount) {
  return Math.round(price * quantity * (1 - discount));
}

export function orderTotals(lines, discount) {
  const gross = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  return {
    lines: lines.map((line) => lineTotal(line, discount)),
    total: Math.round(gross * (1 - discount)),
  };
}
`,
  'src/refunds.js': `import { lineTotal } from './totals.js';

export function refundFor(order, index) {
  return lineTotal(order.lines[index], order.discount);
}
`,
  'test/totals.js': `import { refundFor } from '../src/refunds.js';
import { orderTotals } from '../src/totals.js';

const order = { discount: 0.15, lines: [1999, 499, 1299].map((price) => ({ price, quantity: 5 })) };
const { lines, total } = orderTotals(order.lines, order.discount);
const sum = (amounts) => amounts.reduce((left, right) => left + right, 0);

function check(name, actual, expected) {
  if (actual === expected) return console.log(\`ok    \${name}\`);
  console.log(\`FAIL  \${name}\\n      AssertionError: expected \${expected} cents, got \${actual}\`);
  process.exitCode = 1;
}

check('the discount applies to the whole order', total, 16137);
check('lines add up to the total', sum(lines), total);
check('refunding every line returns the total', sum(lines.map((_, index) => refundFor(order, index))), total);
`,
};

const SPREAD_REMAINDER = `--- a/src/totals.js
+++ b/src/totals.js
@@ -6,5 +6,6 @@
   const gross = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
-  return {
-    lines: lines.map((line) => lineTotal(line, discount)),
-    total: Math.round(gross * (1 - discount)),
-  };
+  const total = Math.round(gross * (1 - discount));
+  const amounts = lines.map((line) => lineTotal(line, discount));
+  const remainder = total - amounts.reduce((sum, amount) => sum + amount, 0);
+  amounts[amounts.indexOf(Math.max(...amounts))] += remainder;
+  return { lines: amounts, total };
`;

const RUN_TESTS: [string, object] = ['bash', { command: 'node test/totals.js' }];

export async function exampleRuns(agent: Agent): Promise<void> {
  agent.model.script('Discounted orders are off by a cent', [
    {
      delayMs: 2100,
      text: 'I will start with how totals are computed, and what the provider requires.',
      calls: [
        ['read', { path: 'src/totals.js' }],
        ['read', { path: 'docs/payments.md' }],
      ],
    },
    {
      delayMs: 3400,
      text: 'The lines and the total are rounded separately. The tests should show whether that is the cause.',
      calls: [RUN_TESTS],
    },
    {
      delayMs: 5200,
      text: `The provider refuses these charges because their lines do not add up to their total.

\`orderTotals\` rounds each discounted line, and then rounds the discounted order on its own. With 15% off:

| | Exact | Rounded |
| --- | ---: | ---: |
| 5 × 19.99 | 84.9575 | 84.96 |
| 5 × 4.99 | 21.2075 | 21.21 |
| 5 × 12.99 | 55.2075 | 55.21 |
| Order | 161.3725 | **161.37**, but the lines make **161.38** |

The smallest fix keeps the total and moves the remainder to the largest line.`,
    },
  ]);
  const question = 'Some orders with a discount code are refused at checkout. Why?';
  const report = await agent.run('codetether', 'run', '--access-mode', 'full', '--format', 'json', question);

  await agent.run('codetether', 'config', '--set', 'access_mode=full');
  agent.model.script('', [
    {
      delayMs: 4300,
      text: 'Moving the rounding remainder to the largest line.',
      calls: [['apply_patch', { patch: SPREAD_REMAINDER }]],
    },
    { delayMs: 1200, calls: [RUN_TESTS] },
    {
      delayMs: 2600,
      text: 'Charges add up now, but a full refund still pays back one cent too much. Looking for other callers of `lineTotal`.',
      calls: [['bash', { command: 'grep -rn lineTotal src' }]],
    },
    {
      delayMs: 1900,
      text: 'Make refundFor take its amount from orderTotals, then run the tests again.',
      calls: [['read', { path: 'src/refunds.js' }]],
    },
  ]);
  const objective =
    'Make order lines add up to the total, in charges and in refunds, and get the tests passing.';
  await agent.run('host', 'budget', JSON.parse(report).session_id, '4', objective);

  agent.model.script('Release notes for the rounding fix', [
    { delayMs: 1800, text: 'Checking what the code does now.', calls: [['read', { path: 'src/totals.js' }]] },
    { delayMs: 2400, text: 'And whether refunds are covered yet.', calls: [RUN_TESTS] },
    { delayMs: 700, error: 'The model glm-5-fp8 is not loaded on this endpoint.' },
  ]);
  await expect(agent.run('codetether', 'run', 'Draft release notes for the rounding fix.')).rejects.toThrow();
}
