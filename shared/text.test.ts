import { expect, test } from 'vitest';
import { commandLine } from './conversation/tool-line.ts';
import { formatDuration, formatField } from './format.ts';
import { summarizeApproval } from './summary.ts';
import { markedTokens } from './usage-text.ts';
import { oneLine, visibleText } from './visible-text.ts';

test('characters that hide or reorder text are spelled out, and the rest is left alone', () => {
  expect(visibleText('rm\u200b -rf\r\u202e\u001b[8m\u{e0041}\u3164')).toBe(
    'rm⟨U+200B⟩ -rf⟨U+000D⟩⟨U+202E⟩⟨U+001B⟩[8m⟨U+E0041⟩⟨U+3164⟩',
  );
  expect(visibleText('été\t日本語\n🙂')).toBe('été\t日本語\n🙂');
});

test('a preview is one line, and is never cut inside a character', () => {
  expect(oneLine('\n  two\r\nlines ', 20)).toBe('two lines');
  expect(oneLine('ab🙂🙂', 4)).toBe('ab…');
});

test('a preview has an ellipsis exactly when it leaves something out', () => {
  const gap = ' '.repeat(2000);
  expect(oneLine(`ls${gap}; rm -rf x`, 20)).toBe('ls …');
  expect(oneLine(`${gap}ls${gap}`, 20)).toBe('ls');
});

test.each([
  [`ls${' '.repeat(2000)}; rm -rf x`, 'ls …'],
  ['echo done\nrm -rf x\n', 'echo done ⏎ rm -rf x'],
  ['echo done\rrm -rf x', 'echo done⟨U+000D⟩rm -rf x'],
])('a command on one line never passes for a shorter one (%#)', (command, shown) => {
  expect(commandLine(command)).toBe(shown);
  expect(summarizeApproval({ calls: [{ action: { type: 'shell', command } }] })).toBe(shown);
});

test('missing usage is not zero', () => {
  expect(markedTokens(null)).toBe('not recorded');
  expect(markedTokens({ input: 1000, cacheRead: 100, cacheWrite: 50, output: 50, reasoning: 50 })).toBe(
    '1.2k',
  );
});

test.each([
  [999, '999ms'],
  [1500, '1.5s'],
  [59_600, '1m 0s'],
  [3_720_000, '1h 2m'],
  [90_000_000, '1d 1h'],
])('%d ms reads %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test('a deadline says which side of it we are on', () => {
  const deadline = { value: 60_000, format: 'deadline' };
  expect(formatField(deadline, 0)).toContain('expires in 1m 0s');
  expect(formatField(deadline, 90_000)).toContain('expired 30s ago');
});
