import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { overlaps } from '../suggestions/overlap.ts';
import { matchPath } from './path.ts';

const project = '/nowhere/Proj (old) [1] {a,b}';
const place = { cwd: project, project };

test.each([
  ['app/(admin)/**', 'app/(admin)/x.ts', 'yes', 'no'],
  ['app/(admin)/**', 'app/admin/x.ts', 'yes', 'no'],
  ['app/(admin)/**', 'app/(shop)/x.ts', 'no', 'no'],
  ['app/(admin)', 'app/(admin)/x.ts', 'yes', 'no'],
  ['app/(admin)/x.ts', 'app/(admin)/x.ts', 'yes', 'yes'],
  ['app/\\(admin\\)/**', 'app/(admin)/x.ts', 'yes', 'yes'],
  ['**/\\(admin\\)/**', 'app/(admin)/x.ts', 'yes', 'no'],
  ['**/\\(admin\\)/**', 'app/admin/x.ts', 'yes', 'no'],
  ['app/[id]', 'app/[id]/x.ts', 'yes', 'no'],
  ['app/[id]/**', 'app/[id]/x.ts', 'yes', 'yes'],
  ['app/[...slug]/**', 'app/[...slug]/x.ts', 'yes', 'no'],
  ['app/[[...slug]]/**', 'app/[[...slug]]/x.ts', 'yes', 'no'],
  ['{{name}}/**', '{{name}}/x.ts', 'yes', 'no'],
  ['*(1).txt', 'copy(1).txt', 'yes', 'no'],
  ['{app,src}/(admin)/[...slug]/*.[ch]', 'src/(admin)/[...slug]/x.c', 'yes', 'no'],
  [`${project}/**`, 'x.ts', 'yes', 'no'],
  ['src/**', 'src/x.ts', 'yes', 'yes'],
  ['/**', 'x.ts', 'yes', 'yes'],
  ['(app|src)/*.@(ts|js)', 'src/x.ts', 'yes', 'yes'],
  ['{app,src/lib}/*.[ch]', 'src/lib/x.c', 'yes', 'yes'],
])('%s on %s: a deny says %s, and an allow %s', (pattern, path, deny, allow) => {
  expect([matchPath(pattern, path, 'deny', place), matchPath(pattern, path, 'allow', place)]).toEqual([
    deny,
    allow,
  ]);
});

test('a deny follows a link whose name has parentheses, also for a suggestion', () => {
  const root = scratchFolder();
  for (const name of ['app', 'real']) mkdirSync(join(root, name));
  symlinkSync(join(root, 'real'), join(root, 'app/(admin)'));
  const pattern = 'app/(admin)/**';
  expect(matchPath(pattern, 'real/x.ts', 'deny', { cwd: root, project: root })).toBe('yes');
  const rule = { tool: '*', conditions: [{ argument: 'file_path', kind: 'path', pattern }] };
  expect(overlaps(rule, { tool: 'Edit', folder: join(root, 'real') }, [root])).toBe(true);
});
