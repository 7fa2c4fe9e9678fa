import type { Dice } from './dice.ts';

/** One session's file, as it is being made. */
export class Run {
  readonly dice: Dice;
  readonly id: string;
  readonly cwd: string;
  readonly lines: string[] = [];
  characters = 0;
  now: number;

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
