import { stripVTControlCharacters } from 'node:util';
import { expect } from '@playwright/test';
import type { Start } from './cli.ts';
import type { ProcessOptions } from './processes.ts';

export interface Terminal {
  type(keys: string): void;
  /** Waits for text drawn since the last wait. Spaces do not count, since programs draw them as moves. */
  shows(text: string): Promise<void>;
}

/** Starts an interactive program on a pseudo-terminal, which Python has and Node has not. */
export function startInTerminal(start: Start, words: string[], options: ProcessOptions): Terminal {
  const sized = ['sh', '-c', 'stty cols 160 rows 50; exec "$@"', 'sh', ...words];
  const { child, output } = start('python3', ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', ...sized], {
    ...options,
    env: { TERM: 'xterm-256color', CI: undefined, ...options.env },
  });
  const type = (keys: string): void => void child.stdin.write(keys);
  // A program may ask where the cursor is, and wait to be told.
  child.stdout.on('data', (chunk: string) => chunk.includes('\x1b[6n') && type('\x1b[1;1R'));
  const squeezed = (text: string): string => stripVTControlCharacters(text).replaceAll(/\s/g, '');
  let seen = 0;
  return {
    type,
    async shows(text) {
      await expect.poll(() => squeezed(output().slice(seen)), { timeout: 30_000 }).toContain(squeezed(text));
      seen = output().length;
    },
  };
}
