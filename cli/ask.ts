import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { readInput } from './input.ts';

/** Asks at the terminal. A secret is not shown as it is typed. */
export async function ask(prompt: string, secret: boolean): Promise<string> {
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const reader = createInterface({ input: process.stdin, output, terminal: true });
  if (secret) process.stderr.write(prompt);
  try {
    return (await reader.question(prompt)).trim();
  } finally {
    reader.close();
    if (secret) process.stderr.write('\n');
  }
}

/** The lines of standard input that are not blank. */
export async function pipedLines(): Promise<string[]> {
  const lines = String(await readInput('all')).split('\n');
  return lines.map((line) => line.trim()).filter(Boolean);
}
