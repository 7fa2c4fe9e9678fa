import { InvalidArgumentError, Option, type Command } from 'commander';
import { TEXT_KINDS } from '#shared/model/search.ts';
import { PRICED_COUNTS, USAGE_GROUPINGS } from '#shared/model/usage.ts';
import { withEngine } from '../run.ts';
import { countUpTo, day, define, nonEmpty } from './define.ts';

function dollars(text: string): number {
  if (/^(\d{1,6}|\d{0,6}\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give US dollars per million tokens, such as 2.5.');
}

function kinds(text: string, earlier: string[] = []): string[] {
  const given = text.split(',');
  if (given.every((kind) => TEXT_KINDS.some((known) => known === kind))) return [...earlier, ...given];
  throw new InvalidArgumentError(`Choose from ${TEXT_KINDS.join(', ')}.`);
}

export function withFilters(command: Command): Command {
  return command
    .option('--source <name>', 'only this source', nonEmpty)
    .option('--project <path>', 'only this project, by path or folder name', nonEmpty)
    .option('--from <day>', 'the first day, in local time', day)
    .option('--to <day>', 'the last day', day);
}

const RATES = [...PRICED_COUNTS, 'cacheWrite1h', 'webSearches'];

export function defineReportCommands(program: Command): void {
  withFilters(
    define(program, 'search', 'find the steps that hold every word, newest first', [
      'ENOENT src/config.ts',
      'timeout --in result --from 2026-03-01',
      '-- --force',
    ]),
  )
    .argument('<text...>', 'words, paths or identifiers; nothing in it is syntax')
    .option('--session <session>', 'only this session, in timeline order', nonEmpty)
    .option('--in <kinds>', `only this text, separated by commas: ${TEXT_KINDS.join(', ')}`, kinds)
    .option('--limit <count>', 'the most steps to print', countUpTo(1_000_000), 100)
    .action(withEngine(async () => (await import('../commands/search.ts')).search));

  withFilters(
    define(program, 'usage', 'add up tokens and estimate their cost', [
      '--by model',
      '--from 2026-03-01 --top 5',
    ]),
  )
    .addOption(new Option('--by <grouping>', 'what a row is').choices(USAGE_GROUPINGS).default('day'))
    .option('--model <name>', 'only this model', nonEmpty)
    .option('--top <count>', 'also list the costliest sessions', countUpTo(1000))
    .option('--examples', 'count examples and demos instead of real runs')
    .action(withEngine(async () => (await import('../commands/usage.ts')).usage));

  define(program, 'prices', 'list the prices behind cost, set your own, or load newer ones', [
    '',
    'MODEL --input 3 --output 15 --cache-read 0.3',
    'MODEL --reset',
    '--load data.json',
  ])
    .argument('[model]', 'its name, as "stepback usage --by model" gives it')
    .option('--input <dollars>', 'per million uncached input tokens', dollars)
    .option('--output <dollars>', 'per million output tokens', dollars)
    .option('--cache-read <dollars>', 'per million tokens read from the cache (default: as input)', dollars)
    .option('--cache-write <dollars>', 'per million tokens written to the cache (default: as input)', dollars)
    .option(
      '--cache-write-1h <dollars>',
      'the same, when kept for an hour (default: as cache write)',
      dollars,
    )
    .option('--web-searches <dollars>', 'per thousand searches that the provider runs', dollars)
    .addOption(new Option('--reset', 'go back to the list price').conflicts(RATES))
    .addOption(
      new Option('--load <file>', 'keep a newer genai-prices data file in the library').conflicts([
        ...RATES,
        'reset',
      ]),
    )
    .addOption(new Option('--unload', 'remove that file').conflicts([...RATES, 'reset', 'load']))
    .action(withEngine(async () => (await import('../commands/prices.ts')).prices));
}
