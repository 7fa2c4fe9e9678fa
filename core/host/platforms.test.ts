// What differs on Windows and macOS, wherever the logic can be run on another system.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { wordsOf } from '#core/features/approvals/rules/shell/words.ts';
import { matchPath } from '#core/features/approvals/rules/path.ts';
import { whyNotStarted } from '#core/features/resume/program.ts';
import { realPath } from '#core/io/real-path.ts';
import { shellLine } from '#core/io/shell.ts';
import { retryWhileLocked } from '#core/io/whole-file.ts';
import { beaconAddress } from '#core/ipc/beacon.ts';
import { projectOf } from '#core/library/write/project.ts';
import { scratchFolder } from '#testing/scratch.ts';

const failure = (code) => Object.assign(new Error(code), { code });

test('a command to paste is for PowerShell on Windows', () => {
  const steps = (folder) => [
    { enter: folder },
    { run: ['claude', '--resume', '1e3'], variables: { DIR: folder } },
  ];
  expect(shellLine(steps('/a b'), 'darwin')).toBe(`cd '/a b' && DIR='/a b' claude --resume 1e3`);
  expect(shellLine(steps("C:\\it's"), 'win32')).toBe(
    `Set-Location -LiteralPath 'C:\\it''s' -ErrorAction Stop; $env:DIR = 'C:\\it''s'; claude --resume '1e3'`,
  );
});

test.each([
  "echo 'a & del b'",
  "echo 'a\u2019; rm b; \u2018c'",
  'echo "a\u201d; rm b"',
  'echo %SECRET%',
  'git @rest',
])('no rule allows %s on Windows, whose shells act on it', (line) => {
  expect(wordsOf(line, 'command', 'linux')).not.toBeNull();
  expect(wordsOf(line, 'command', 'win32')).toBeNull();
});

test('plain commands are still understood on Windows', () => {
  expect(wordsOf(`npm i @types/node "a & b" 'c d'`, 'command', 'win32')).toEqual([
    'npm',
    'i',
    '@types/node',
    'a & b',
    'c d',
  ]);
});

test('a deny rule ignores case where the disk does, and an allow rule never', () => {
  const project = scratchFolder();
  const match = (effect, platform) =>
    matchPath('secret/*.pem', 'Secret/KEY.PEM', effect, { cwd: project, project }, platform);
  expect(['linux', 'darwin', 'win32'].map((platform) => match('deny', platform))).toEqual([
    'no',
    'yes',
    'yes',
  ]);
  expect(match('allow', 'darwin')).toBe('no');
});

test.each([
  ['.env.', 'unknown'],
  ['.env ', 'unknown'],
  ['secret./key', 'unknown'],
  ['.env::$DATA', 'unknown'],
  ['C:key', 'unknown'],
  ['\\key', 'unknown'],
  ['./src/a.b.ts', 'yes'],
])('on Windows a rule about every path says of "%s": %s', (value, match) => {
  const project = scratchFolder();
  expect(matchPath('**', value, 'allow', { cwd: project, project }, 'win32')).toBe(match);
});

test('a path has one spelling, also before it exists', () => {
  const folder = realPath(scratchFolder());
  mkdirSync(join(folder, 'real'));
  symlinkSync(join(folder, 'real'), join(folder, 'link'), 'junction');
  expect(realPath(join(folder, 'link', 'new', 'file'))).toBe(join(folder, 'real', 'new', 'file'));
});

test("a drive letter's case makes no second project", () => {
  expect(projectOf('q:\\shop')).toEqual(projectOf('Q:\\shop'));
});

test('a socket is a pipe on Windows, and elsewhere has a path that fits', () => {
  expect(beaconAddress('name', 'win32', 'C:\\Temp')).toBe('\\\\.\\pipe\\name');
  expect(beaconAddress('name', 'darwin', '/var/folders/T')).toBe('/var/folders/T/name.sock');
  expect(beaconAddress('name', 'darwin', `/${'é'.repeat(50)}`)).toBe('/tmp/name.sock');
});

test('a rename is tried again on Windows alone, and only while the file is held', async () => {
  const failingOnce = (code) => vi.fn().mockRejectedValueOnce(failure(code)).mockResolvedValue(undefined);
  await expect(retryWhileLocked(failingOnce('EPERM'), 'win32')).resolves.toBeUndefined();
  await expect(retryWhileLocked(failingOnce('EEXIST'), 'win32')).rejects.toThrow('EEXIST');
  await expect(retryWhileLocked(failingOnce('EPERM'), 'linux')).rejects.toThrow('EPERM');
  await expect(retryWhileLocked(() => Promise.reject(failure('EBUSY')), 'win32')).rejects.toThrow('EBUSY');
});

test('a resume command that names a batch file is told what to name instead', () => {
  expect(whyNotStarted(failure('EINVAL'), 'win32')).toContain('.cmd');
  expect(whyNotStarted(failure('ENOENT'), 'linux')).toBe('It was not found. Give its full path.');
});
