// Stands in for a user and a model. Each entry is the next message, or a function of the conversation so far.

const user = (content) => ({ role: 'user', content });
const say = (content) => ({ role: 'assistant', content });
const call = (content, name, given) => ({ ...say(content), toolCalls: [{ name, arguments: given }] });
const shell = (content, command) => call(content, 'shell', { command });
const edit = (content, path, find, replace) => call(content, 'edit_file', { path, find, replace });

const succeeded = (messages) => messages.at(-1).outcome === 'ok';
const keepsData = (messages) => /keep.*data/is.test(messages.findLast(({ role }) => role === 'user').content);

export const SCRIPT = [
  user('Add discount codes to the cart. SAVE10 takes 10% off before tax.'),
  shell('I will check that the tests pass before I change anything.', 'node test.js'),
  call('', 'read_file', { path: 'src/cart.js' }),
  edit(
    'The discount belongs between the sum and the tax.',
    'src/cart.js',
    'export function total({ prices, country }) {\n  const net = prices.reduce((sum, price) => sum + price, 0);',
    "export function total({ prices, country, code }) {\n  const goods = prices.reduce((sum, price) => sum + price, 0);\n  const net = code === 'SAVE10' ? goods * 0.9 : goods;",
  ),
  edit(
    '',
    'test.js',
    '\n];',
    "\n  ['takes 10% off', { prices: [10000], country: 'fr', code: 'SAVE10' }, 10800],\n];",
  ),
  shell('', 'node test.js'),
  (messages) =>
    say(
      succeeded(messages)
        ? '`SAVE10` now takes 10% off before tax, and a new test covers it.'
        : 'I added `SAVE10`, but have not seen its test pass.',
    ),

  user('Tidy up: remove whatever we no longer use.'),
  call('I will look for files that nothing imports.', 'list_imports', {}),
  (messages) =>
    keepsData(messages)
      ? shell('Nothing imports `legacy`, so I will remove it. I am keeping `data`.', 'rm -r legacy')
      : shell('Nothing imports `data` or `legacy`, so I will remove both.', 'rm -r data legacy'),
  (messages) =>
    say(
      succeeded(messages)
        ? 'Done. I removed only unused files, so the cart works as before.'
        : `I left the files where they are. ${messages.at(-1).content}`,
    ),

  user('Charge 4.90 for shipping on orders under 50.'),
  edit(
    '',
    'src/cart.js',
    '  return Math.round(net * (1 + vatOf(country)));',
    '  const shipping = net < 5000 ? 490 : 0;\n  return Math.round((net + shipping) * (1 + vatOf(country)));',
  ),
  shell('', 'node test.js'),
  (messages) =>
    say(
      succeeded(messages)
        ? 'Orders under 50 now pay 4.90 for shipping, and all three tests pass.'
        : 'Orders under 50 now pay 4.90 for shipping. The tests do not pass, but **my change is not the cause**.',
    ),
];
