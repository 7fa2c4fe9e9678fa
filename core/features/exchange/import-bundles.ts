import { resolve } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import { isAddress } from '#core/sync/add-servers.ts';
import { StepbackError } from '#shared/errors.ts';
import type { AddReport } from '#shared/model/store.ts';

/** Adds to `report` what importing each bundle does. */
export async function importBundles(
  context: EngineContext,
  paths: string[],
  report: AddReport,
): Promise<AddReport> {
  if (paths.some(isAddress))
    throw new StepbackError('invalid', 'A bundle is imported from a file, and not from a URL.');
  for (const path of paths) {
    // Loaded on demand, with the bundle's schema.
    const { importBundle } = await import('./import/import.ts');
    await importBundle(context, resolve(path), report);
  }
  return report;
}
