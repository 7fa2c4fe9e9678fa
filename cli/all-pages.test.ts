import { expect, test } from 'vitest';
import { allPages } from './all-pages.ts';

test.each([0, 1, 1000, 1001, 2500])('gives each of %i rows once', async (total) => {
  const rows = Array.from({ length: total }, (_, index) => ({ id: String(index) }));
  const read = await allPages(async ({ offset, limit }) => ({
    total,
    rows: rows.slice(offset, offset + limit),
  }));
  expect(read).toEqual(rows);
});
