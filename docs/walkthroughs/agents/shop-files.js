// The project that the shop agent works on.

export const SHOP_FILES = {
  'package.json': '{ "name": "stepback-tour-shop", "type": "module" }\n',
  'data/de.json': '{ "vat": 0.19 }\n',
  'data/fr.json': '{ "vat": 0.2 }\n',
  'legacy/coupons.js': 'export const coupons = [];\n',
  'src/tax.js': `import { readFileSync } from 'node:fs';

export function vatOf(country) {
  return JSON.parse(readFileSync(\`data/\${country}.json\`, 'utf8')).vat;
}
`,
  'src/cart.js': `import { vatOf } from './tax.js';

export function total({ prices, country }) {
  const net = prices.reduce((sum, price) => sum + price, 0);
  return Math.round(net * (1 + vatOf(country)));
}
`,
  'test.js': `import { total } from './src/cart.js';

const cases = [
  ['adds German VAT', { prices: [4000, 6000], country: 'de' }, 11900],
  ['adds French VAT', { prices: [10000], country: 'fr' }, 12000],
];

for (const [name, cart, cents] of cases) {
  try {
    if (total(cart) !== cents) throw new Error(\`expected \${cents}, got \${total(cart)}\`);
    console.log(\`pass  \${name}\`);
  } catch (error) {
    console.log(\`FAIL  \${name}: \${error.message}\`);
    process.exitCode = 1;
  }
}
`,
};
