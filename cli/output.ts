// All text leaves through here, so nothing from an agent can reach a terminal as a control sequence.
import { codeOf, messageOf, type ErrorCode } from '#shared/errors.ts';
import { withoutPassword } from '#shared/url.ts';
import { visibleText } from '#shared/visible-text.ts';

// JSON.stringify escapes only the first 32 control characters.
const UNESCAPED_CONTROL = /[\u007f-\u009f\p{Cf}\p{Zl}\p{Zp}]/gu;

let hasPrinted = false;

function escapeUnits(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function escapedJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(UNESCAPED_CONTROL, escapeUnits);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${escapedJson(value)}\n`);
  hasPrinted = true;
}

/** On one line, for a program that reads it as one. `done` hears whether it could be written. */
export function printJsonLine(value: unknown, done?: (error?: Error | null) => void): void {
  process.stdout.write(`${JSON.stringify(value).replace(UNESCAPED_CONTROL, escapeUnits)}\n`, done);
  hasPrinted = true;
}

export function printText(text: string): void {
  process.stdout.write(`${visibleText(text)}\n`);
}

export function printNote(text: string): void {
  process.stderr.write(`${visibleText(text)}\n`);
}

export function printFailure(code: ErrorCode, cause: string, json: boolean): void {
  // It may quote a URL that was typed in the wrong place.
  const message = process.argv
    .slice(2)
    .map((word) => word.replace(/^--[\w-]+=/, ''))
    .reduce((text, typed) => text.replaceAll(typed, () => withoutPassword(typed)), cause);
  printNote(`stepback: ${message}`);
  if (json && !hasPrinted) printJson({ error: { code, message } });
}

/** Writes bytes unchanged, at the reader's pace. Only a terminal gets them made safe to show. */
export async function printChunks(chunks: AsyncIterable<string | Uint8Array>): Promise<void> {
  const decoder = new TextDecoder();
  const toShow = (chunk: string | Uint8Array): string =>
    visibleText(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  for await (const chunk of chunks) {
    hasPrinted = true;
    if (process.stdout.write(process.stdout.isTTY ? toShow(chunk) : chunk)) continue;
    await new Promise((resolve) => process.stdout.once('drain', resolve));
  }
}

/** A reader such as `head` may leave early, and that is no failure. */
export function exitWhenPipeCloses(): void {
  process.stdout.on('error', (error) => {
    if (['EPIPE', 'EOF'].includes(codeOf(error))) process.exit();
    printNote(`stepback: Standard output could not be written: ${messageOf(error)}`);
    process.exit(1);
  });
  // Nobody reads the notes, which is no reason to stop the work.
  process.stderr.on('error', () => {});
}

/** For a command that has more to do after a failed write, which it hears of through `printJsonLine`. */
export function carryOnWhenPipeCloses(): void {
  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners('error').on('error', () => {});
}
