import type { LibraryContext } from '#core/features/context.ts';
import { removePriceFile, setPrice } from '#core/library/prices.ts';
import { requireSession } from '#core/library/read/lookup.ts';
import type { Handlers } from '#shared/api.ts';
import type { USAGE_METHODS } from '#shared/api/usage.ts';

/** Each loads its code on demand: the bundled prices are megabytes that most commands never need. */
export function usageHandlers({ library, announce }: LibraryContext): Handlers<keyof typeof USAGE_METHODS> {
  return {
    'usage.report': async (query) => {
      const { usageReport } = await import('./report.ts');
      return library.read(() => usageReport(library, query));
    },
    'usage.sessions': async (query) => {
      const { spendingSessions } = await import('./report.ts');
      return library.read(() => spendingSessions(library, query));
    },
    'usage.session': async ({ id }) => {
      const { sessionSpending } = await import('./report.ts');
      return library.read(() => sessionSpending(library, requireSession(library, id)));
    },
    'prices.list': async () => {
      const { listPrices } = await import('./prices.ts');
      return library.read(() => listPrices(library));
    },
    'prices.data': async () => (await import('./price-data.ts')).describePriceData(library),
    'prices.load': async (file) => {
      (await import('./price-data.ts')).loadPriceFile(library, file);
      announce([]);
      return null;
    },
    'prices.unload': () => {
      removePriceFile(library);
      announce([]);
      return null;
    },
    'prices.set': ({ model, rates }) => {
      setPrice(library, model, rates);
      announce([]);
      return null;
    },
  };
}
