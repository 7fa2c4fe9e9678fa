import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { ExportStream } from '#core/features/exchange/export.ts';
import type { Engine } from '#core/host/engine.ts';
import { checkRequest } from '#core/host/request.ts';
import type { CheckedInput } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { SecretsFound } from '#shared/model/exchange.ts';
import { randomToken } from './access.ts';

/** How long a browser has to come for a download, and the page to ask how it ended. */
const PATIENCE_MS = 60_000;

export interface Download {
  fileName: string;
  stream: ExportStream;
}

/** `request` is the input of `exports.plan`, as JSON. */
export async function planDownload(engine: Engine, request: string): Promise<Download> {
  const target = checkRequest('exports.plan', request).input as CheckedInput<'exports.plan'>;
  const { fileName } = await engine.call('exports.plan', target);
  return { fileName, stream: await engine.exportChunks(target.id, target.format, target) };
}

export function attachment({ fileName, stream }: Download, onRead?: (bytes: Readable) => void): Response {
  const bytes = Readable.from(stream, { objectMode: false });
  onRead?.(bytes);
  return new Response(Readable.toWeb(bytes) as ReadableStream, {
    headers: {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(fileName)}`,
    },
  });
}

function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new StepbackError('not-found', 'This download is over. Export it again.');
  return value;
}

/**
 * Exports that the page has asked for, each under a short ticket. An address cannot hold a long list of ids, and a
 * browser tells the page nothing of a download, so the page asks here how it ended.
 */
export class Downloads {
  readonly #offered = new Map<string, () => Response>();
  readonly #outcomes = new Map<string, Promise<SecretsFound>>();

  offer(download: Download): string {
    const ticket = randomToken();
    const { promise: outcome, resolve, reject } = Promise.withResolvers<SecretsFound>();
    const timer = setTimeout(() => {
      this.#offered.delete(ticket);
      reject(new Error('The browser did not start it. Allow this page to download files.'));
    }, PATIENCE_MS).unref();
    const follow = (bytes: Readable): void =>
      void finished(bytes).then(
        () => resolve(download.stream.secrets()),
        (error: Error) => reject(error.name === 'AbortError' ? new Error('The browser stopped it.') : error),
      );
    this.#offered.set(ticket, () => {
      clearTimeout(timer);
      this.#offered.delete(ticket);
      return attachment(download, follow);
    });
    this.#outcomes.set(ticket, outcome);
    const forgetSoon = (): unknown => setTimeout(() => this.#outcomes.delete(ticket), PATIENCE_MS).unref();
    outcome.then(forgetSoon, forgetSoon);
    return ticket;
  }

  /** Once. */
  take(ticket: string): Response {
    return found(this.#offered.get(ticket))();
  }

  /** Waits until the last byte has been sent. */
  outcome(ticket: string): Promise<SecretsFound> {
    return found(this.#outcomes.get(ticket));
  }
}
