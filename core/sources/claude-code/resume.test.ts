import { join } from 'node:path';
import { parse } from 'shell-quote';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SESSION } from '#testing/claude-transcript.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { resumeGuidance } from './resume.ts';

test.each([
  ['.claude', null, false],
  ['.claude', '.claude', false],
  ['.claude', 'work', true],
  ['work', 'work', true],
])('whether the command names %s while the variable is %s', (store, variable, isNamed) => {
  const home = scratchFolder();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
  vi.stubEnv('CLAUDE_CONFIG_DIR', variable ? join(home, variable) : undefined);
  const { snippets } = resumeGuidance(join(home, store, 'projects', '-shop', `${SESSION}.jsonl`), null);
  expect(parse(snippets![0]!.code).includes(`CLAUDE_CONFIG_DIR=${join(home, store)}`)).toBe(isNamed);
});
