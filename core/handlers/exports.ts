import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { EngineContext } from '#core/context.ts';
import { exportChunks, exportFileName } from '#core/exchange/export.ts';
import { activeStores } from '#core/library/stores.ts';
import { replaceFile } from '#core/whole-file.ts';
import type { Handlers } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import { companionPath } from '#core/library/location.ts';

export function exportHandlers({
  library,
  sources,
}: EngineContext): Handlers<'exports.plan' | 'exports.write'> {
  return {
    'exports.plan': ({ id, format }) => ({ fileName: exportFileName(library, sources, id, format) }),

    'exports.write': async ({ id, format, path: given }) => {
      const path = resolve(given);
      const irreplaceable = [
        library.path,
        companionPath(library.path, 'approvals'),
        ...activeStores(library).map((store) => store.path),
      ];
      if (irreplaceable.includes(path)) {
        throw new StepbackError(
          'invalid',
          `${path}: An export never replaces a store or the library. Choose another file.`,
        );
      }
      await replaceFile(path, exportChunks(library.path, sources, id, format));
      return { path, bytes: (await stat(path)).size };
    },
  };
}
