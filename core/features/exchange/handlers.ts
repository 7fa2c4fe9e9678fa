import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import { checkDestination } from '#core/features/stores/destination.ts';
import { replaceFile } from '#core/io/whole-file.ts';
import type { Handlers } from '#shared/api.ts';
import type { EXCHANGE_METHODS } from '#shared/api/exchange.ts';
import { exportFileName, exportStream } from './export.ts';
import { importBundles } from './import-bundles.ts';

export function exchangeHandlers(context: EngineContext): Handlers<keyof typeof EXCHANGE_METHODS> {
  const { library, sources, closing } = context;
  return {
    'exports.plan': (request) => ({ fileName: exportFileName(library, sources, request) }),

    'exports.preview': async (request) => {
      const stream = exportStream(library.path, sources, request, closing);
      let bytes = 0;
      for await (const chunk of stream) bytes += Buffer.byteLength(chunk);
      return { bytes, secrets: stream.secrets() };
    },

    'exports.write': async (request) => {
      const path = resolve(request.path);
      checkDestination(context, path);
      const stream = exportStream(library.path, sources, request, closing);
      // A long export gives an agent time to write there.
      await replaceFile(path, stream, { beforeRename: () => checkDestination(context, path) });
      return { path, bytes: (await stat(path)).size, secrets: stream.secrets() };
    },

    'bundles.import': ({ paths }) =>
      importBundles(context, paths, {
        sessions: 0,
        checkpoints: 0,
        problems: [],
        stores: [],
        bundles: [],
        unreadable: [],
      }),
  };
}
