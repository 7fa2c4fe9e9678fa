import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Engine } from '#core/host/engine.ts';
import { onFile } from '#core/io/file-errors.ts';
import { decodeText } from '#core/io/text.ts';
import { StepbackError } from '#shared/errors.ts';
import { formatBytes, UNPRICED } from '#shared/format.ts';
import { MAX_PRICE_FILE_BYTES, type ModelPrice, type Rates } from '#shared/model/usage.ts';
import { priceDataText } from '#shared/usage-text.ts';
import { oneLine } from '#shared/visible-text.ts';
import type { Report } from '../run.ts';
import { paragraphs, table, type Column } from '../text/layout.ts';

function rate(heading: string, key: keyof Rates): Column<ModelPrice> {
  return { heading, cell: ({ own, bundled }) => String((own ?? bundled?.rates)?.[key] ?? ''), right: true };
}

function originOf({ own, bundled }: ModelPrice): string {
  if (own) return 'your own';
  return bundled ? bundled.name + (bundled.loaded ? ' (loaded)' : '') : UNPRICED;
}

function readPriceFile(path: string): string {
  return onFile(path, () => {
    if (statSync(path).size <= MAX_PRICE_FILE_BYTES) return decodeText(readFileSync(path));
    throw new StepbackError(
      'invalid',
      `${path} is larger than ${formatBytes(MAX_PRICE_FILE_BYTES)}, so it is not price data.`,
    );
  });
}

function pricesText(rows: ModelPrice[]): string {
  return paragraphs(
    table(rows, [
      { heading: 'MODEL', cell: (row) => row.model },
      rate('INPUT', 'input'),
      rate('CACHE READ', 'cacheRead'),
      rate('CACHE WRITE', 'cacheWrite'),
      rate('FOR AN HOUR', 'cacheWrite1h'),
      rate('OUTPUT', 'output'),
      rate('SEARCHES', 'webSearches'),
      { heading: 'PRICE', cell: originOf },
    ]),
    'US dollars per million tokens, or per thousand searches.',
  );
}

function ratesGiven({ input, output, cacheRead, cacheWrite, ...rest }: Partial<Rates>): Rates {
  if (input === undefined || output === undefined) {
    throw new InvalidArgumentError('Give --input and --output, or --reset.');
  }
  return { input, output, cacheRead: cacheRead ?? input, cacheWrite: cacheWrite ?? input, ...rest };
}

export async function prices(
  engine: Engine,
  model: string | undefined,
  { reset, load, unload, ...given }: Partial<Rates> & { reset?: boolean; load?: string; unload?: boolean },
): Promise<Report> {
  if (load !== undefined)
    await engine.call('prices.load', { name: basename(load), json: readPriceFile(load) });
  if (unload) await engine.call('prices.unload', {});
  if (reset || Object.keys(given).length > 0) {
    if (!model) throw new InvalidArgumentError('Name the model whose price to change.');
    await engine.call('prices.set', { model, rates: reset ? null : ratesGiven(given) });
  }
  const rows = (await engine.call('prices.list', {})).filter((row) => row.model === (model ?? row.model));
  const none = model
    ? `No run has used "${model}", and you have no price for it.`
    : 'No run has recorded a model.';
  const data = await engine.call('prices.data', {});
  return {
    json: rows,
    text: () => paragraphs(rows.length > 0 ? pricesText(rows) : none, oneLine(priceDataText(data), 500)),
  };
}
