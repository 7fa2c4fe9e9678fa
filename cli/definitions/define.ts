import { isDeepStrictEqual } from 'node:util';
import { InvalidArgumentError, type Command } from 'commander';
import { messageOf } from '#shared/errors.ts';
import { parseJson, type Json } from '#shared/json.ts';

/** Adds a command. Each example is what follows its name. */
export function define(program: Command, usage: string, description: string, examples: string[]): Command {
  const command = program.command(usage).description(description);
  const words = program.parent ? `${program.name()} ${command.name()}` : command.name();
  const lines = examples.map((example) => `  stepback ${words} ${example}`.trimEnd());
  return command.addHelpText('after', ['', 'Examples:', ...lines].join('\n'));
}

/** An unset shell variable must not select the default. */
export function nonEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError('It is empty.');
  return text;
}

/** Refuses a second, different value. Commander would keep the last, and drop the first in silence. */
export function once<Value>(
  parse: (text: string) => Value,
  advice = 'Give it once.',
): (text: string, earlier: Value | undefined) => Value {
  return (text, earlier) => {
    const value = parse(text);
    if (earlier === undefined || isDeepStrictEqual(earlier, value)) return value;
    throw new InvalidArgumentError(`The option is given twice. ${advice}`);
  };
}

export function day(text: string): string {
  // Date reads 30 February as a day in March.
  if (new Date(`${text}T00:00Z`).toJSON()?.slice(0, 10) === text) return text;
  throw new InvalidArgumentError('Give a day of the calendar, written as 2026-03-04.');
}

/** In a box, because commander takes a null from a parser for a missing value. */
export interface JsonArgument {
  json: Json;
}

export function jsonArgument(text: string): JsonArgument {
  try {
    return { json: parseJson(text.trim()) };
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${messageOf(error)}. Write a string as '"text"'.`);
  }
}

export function countedFromOne(things: string): (text: string) => number {
  return (text) => {
    if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError(`${things} are counted from 1.`);
    return Number(text);
  };
}

export const callNumber = countedFromOne('Calls');

export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

export function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

// A longer timer would overflow and fire at once.
const MAX_SECONDS = 2_000_000;

export function seconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > MAX_SECONDS) {
    throw new InvalidArgumentError(`Give a number of seconds from 0 to ${MAX_SECONDS}.`);
  }
  return Number(text);
}

/** Collects repeated `name=value` options. */
export function assignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name]: value };
}
