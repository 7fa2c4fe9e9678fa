import { expect, test } from 'vitest';
import { commandOf } from './actions.ts';

test.each([
  [['bash', '-lc', 'make all'], 'make all'],
  [['/bin/zsh', '-c', 'make all'], 'make all'],
  [['wc', '-c', 'deploy.sh'], 'wc -c deploy.sh'],
  [['./bash', '-lc', 'make all'], "./bash -lc 'make all'"],
])('%j is shown as %j', (words, command) => expect(commandOf(words)).toBe(command));
