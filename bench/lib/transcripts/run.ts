import type { Dice } from './dice.ts';

const FIRST_CONTEXT_TOKENS = 12_000;
const MAX_CONTEXT_TOKENS = 180_000;

/** One session's file, as it is being made. */
export class Run {
  readonly dice: Dice;
  readonly id: string;
  readonly cwd: string;
  readonly lines: string[] = [];
  characters = 0;
  now: number;
  #contextTokens = FIRST_CONTEXT_TOKENS;

  constructor(dice: Dice, startedAt: number) {
    this.dice = dice;
    this.id = dice.uuid();
    this.cwd = `/home/dev/project${dice.skewed(1, 40)}`;
    this.now = startedAt;
  }

  /** Moves the clock on. */
  timestamp(): string {
    return new Date((this.now += this.dice.skewed(5, 20_000))).toISOString();
  }

  add(record: object): void {
    const line = `${JSON.stringify(record)}\n`;
    this.lines.push(line);
    this.characters += line.length;
  }

  /** The tokens of the next request: those that the last one left in the cache, and those since. */
  request(): { cached: number; added: number } {
    const cached = this.#contextTokens < MAX_CONTEXT_TOKENS ? this.#contextTokens : FIRST_CONTEXT_TOKENS;
    const added = this.dice.skewed(100, 8000);
    this.#contextTokens = cached + added;
    return { cached, added };
  }

  path(): string {
    return `${this.cwd}/src/${this.dice.word()}.ts`;
  }
}

export interface Dialect {
  /** From the home folder. */
  path: string;
  prompt(): void;
  /** A model response, with a tool call and its result unless it ends the turn. */
  respond(endsTurn: boolean): void;
}
