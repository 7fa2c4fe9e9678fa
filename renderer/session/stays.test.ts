import { expect, it } from 'vitest';
import { staysOf } from './stays.ts';

it('joins consecutive steps at a node, and keeps a return to it apart', () => {
  const visits = ['read', 'read', 'plan', 'read'].map((node, position) => ({ node, position }));
  expect(staysOf(visits)).toEqual([
    { node: 'read', position: 0, steps: 2 },
    { node: 'plan', position: 2, steps: 1 },
    { node: 'read', position: 3, steps: 1 },
  ]);
});
