import { expect, test } from 'vitest';
import { bashRule } from '#testing/rules.ts';
import { decidingRules } from './verdict.ts';

function verdict(pattern, command) {
  const rules = { deciding: [bashRule('allow'), bashRule('deny', pattern)], doubtful: [] };
  const call = { name: 'Bash', arguments: { command } };
  return decidingRules(rules, call, { cwd: null, project: null })[0]?.effect ?? 'ask';
}

test.each([
  'LC_ALL=C rm -rf y',
  '/bin/rm -rf y',
  `bash -ec 'cd x; rm -rf y'`,
  ['bash', '-ec', 'cd x; rm -rf y'],
  ['/bin/rm', 'y'],
  '\\rm y',
  `r''m y`,
  'sudo -u root env X=1 nice -n 5 timeout 9 rm y',
  'command rm y',
  'time rm y',
  'eval "rm y"',
  `env -S 'rm y'`,
  `su root -c 'rm y'`,
  'ls | xargs -0 rm',
  'xargs -I{} rm {}',
  `find . -name y -exec rm '{}' +`,
  `sh -c "bash -c 'rm y'"`,
  'if true; then (rm y); fi',
  'f() { rm y; }',
  'echo "a $(echo `rm y`)"',
  'cat <<END\n$(rm y)\nEND',
  'diff <(rm y) z',
])('with Bash allowed, a rule against rm denies %j', (command) =>
  expect(verdict('rm *', command)).toBe('deny'),
);

test.each([
  '$CMD y',
  `bash -c '$CMD y'`,
  `bash -c '"$@"' _ rm y`,
  'bash',
  'sudo --unheard-of value rm y',
  'ssh host rm y',
  'docker exec box rm y',
  `python -c 'import os; os.system("rm y")'`,
  `git -c 'alias.x=!rm y' x`,
  `PAGER='rm y' git log`,
  'alias ls=rm',
  'echo "open',
  'ls && pwd',
  `${'env '.repeat(2000)}ls`,
  `${'( '.repeat(20_000)}ls${' )'.repeat(20_000)}`,
  7,
])('a rule against rm cannot be sure of case %#', (command) => expect(verdict('rm *', command)).toBe('ask'));

test.each([
  'rmdir y',
  'echo rm y',
  'git rm y',
  'command -v rm',
  'sudo ls',
  'CI=1 npm run test',
  'bash build.sh',
])('a rule against rm leaves %j to the allow', (command) => expect(verdict('rm *', command)).toBe('allow'));

test.each([
  ['git push *', 'git -C app push', 'ask'],
  ['git push *', 'git commit -m push', 'ask'],
  ['git push *', 'git commit -m "push it"', 'allow'],
  ['cargo publish *', 'cargo +nightly publish', 'ask'],
  ['git push origin main *', 'git push origin dev main', 'ask'],
  ['git push origin main *', 'git push origin dev', 'allow'],
  ['rm -rf data *', 'rm -rf a b data', 'ask'],
  ['rm -rf data *', 'rm -rf data/', 'ask'],
  ['rm -rf data *', 'rm -rf ./data', 'ask'],
  ['rm -rf data *', 'ssh host rm -rf ./data', 'ask'],
  ['rm -rf data *', 'rm -rf database', 'allow'],
  ['rm -rf ./data/', 'rm -rf data', 'ask'],
  ['rm -rf a b *', 'rm -rf b a', 'ask'],
  ['git push', 'git push origin', 'allow'],
  ['git push --force *', 'git push origin --force', 'ask'],
  ['git push --force *', 'git push origin', 'allow'],
  ['rm -rf *', 'rm -f -r y', 'ask'],
  ['rm -rf *', 'rm y', 'allow'],
  ['/bin/rm *', 'rm y', 'ask'],
])('a rule against %s makes of %s: %s', (pattern, command, expected) =>
  expect(verdict(pattern, command)).toBe(expected),
);
