import { z } from 'zod';
import { codeOf, messageOf, StepbackError } from '#shared/errors.ts';
import { asObject, asString, parseForeignJson, parseJsonOrText, type Json } from '#shared/json.ts';
import { LIMITS, tooLarge } from '#shared/limits.ts';
import { oneLine } from '#shared/visible-text.ts';
import { RemoteError } from '../../remote.ts';

const TIMEOUT_MS = 30_000;
const OVERLOADED = [429, 502, 503, 504];
/** A shorter credential is not masked, since it would match ordinary text in a run. */
const MASKED_FROM_LENGTH = 8;
/** Plain asterisks could not be told from Markdown when a value is sent back. */
const MASK = '***credential***';

const credentialSchema = z.object({ header: z.enum(['x-api-key', 'authorization']), value: z.string() });
export type Credential = z.output<typeof credentialSchema>;

/** The server is there, and would not do this. */
export class ServerRefusal extends StepbackError {
  readonly status: number;

  constructor(status: number, message: string) {
    super('failed', message);
    this.status = status;
  }
}

/** For `catch`: null where the server would not do it with one of these statuses, or with any if none is given. */
export function nullOn(...statuses: number[]): (error: unknown) => null {
  return (error) => {
    if (error instanceof ServerRefusal && (statuses.length === 0 || statuses.includes(error.status)))
      return null;
    throw error;
  };
}

/**
 * For what a graph will act on. The credential is never put back in its mask's place: an agent could write the
 * mask to be handed it.
 */
export function refusingMasks<Body extends object>(body: Body): Body {
  if (!JSON.stringify(body).includes(MASK)) return body;
  throw new StepbackError(
    'failed',
    `This would give the server ${MASK}, which Stepback stored in place of its credential, so it was not sent. Do this from your program.`,
  );
}

async function boundedText({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > LIMITS.documentBytes) throw tooLarge(LIMITS.documentBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function unreachable(error: unknown): RemoteError {
  if (error instanceof Error && error.name === 'TimeoutError')
    return new RemoteError('unreachable', `The server did not answer within ${TIMEOUT_MS / 1000} seconds.`);
  // A name with several addresses fails with an error for each.
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const first: unknown = cause instanceof AggregateError ? cause.errors[0] : cause;
  if (codeOf(first) === 'ERR_SSL_WRONG_VERSION_NUMBER')
    return new RemoteError(
      'unreachable',
      'The server does not speak HTTPS. A dev server’s address begins with http://.',
    );
  return new RemoteError('unreachable', `The server could not be reached: ${messageOf(first)}.`);
}

function faultOf({ status, headers }: Response, text: string, hasCredential: boolean): Error {
  const { detail, message } = asObject(parseJsonOrText(text));
  const said = `HTTP ${status}${text.trim() && `: ${oneLine(asString(detail ?? message) ?? text, 200)}`}`;
  if (status < 400) {
    const target = URL.parse(headers.get('location') ?? '')?.origin ?? 'another path';
    return new RemoteError('unreachable', `The server redirects to ${target}, and no redirect is followed.`);
  }
  if (status === 401 || status === 403) {
    const problem = hasCredential ? 'refused the credential' : 'wants an API key or an authorization header';
    return new RemoteError('refused', `The server ${problem} (${said}).`);
  }
  if (OVERLOADED.includes(status))
    return new RemoteError('unreachable', `The server is not ready (${said}).`);
  return new ServerRefusal(status, `The server would not do it (${said}).`);
}

/** Requests to one server. Each is bounded in time and size, and goes nowhere else. */
export class Connection {
  readonly #url: string;
  readonly #credential: Credential | undefined;
  readonly #closing = new AbortController();

  constructor({ path, secret }: { path: string; secret: Json }) {
    this.#url = path;
    this.#credential = credentialSchema.safeParse(secret).data;
  }

  async request<Shape extends z.ZodType>(
    route: `${'GET' | 'POST' | 'DELETE'} /${string}`,
    shape: Shape,
    body?: object,
  ): Promise<z.output<Shape>> {
    const [method, path] = route.split(' ');
    const credential = this.#credential;
    let response: Response;
    let text: string;
    try {
      response = await fetch(this.#url + path, {
        method,
        headers: {
          'content-type': 'application/json',
          ...(credential && { [credential.header]: credential.value }),
        },
        body: body && JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.any([this.#closing.signal, AbortSignal.timeout(TIMEOUT_MS)]),
      });
      text = this.#masked(await boundedText(response));
    } catch (error) {
      throw error instanceof StepbackError ? error : unreachable(error);
    }
    if (!response.ok) throw faultOf(response, text, credential !== undefined);

    const unlike = (how: string): ServerRefusal =>
      new ServerRefusal(response.status, `The answer is not a LangGraph server's: ${how}.`);
    let sent: Json;
    try {
      sent = text === '' ? null : parseForeignJson(text);
    } catch (error) {
      throw error instanceof StepbackError ? error : unlike('it is not JSON');
    }
    const { data, error } = shape.safeParse(sent);
    if (!error) return data;
    const [{ path: at = [], message = '' } = {}] = error.issues;
    throw unlike(
      oneLine(`${at.length > 0 ? `"${z.core.toDotPath(at)}"` : 'its shape'} is wrong (${message})`, 200),
    );
  }

  close(): void {
    this.#closing.abort();
  }

  /** The JS server copies what its auth handler returns into each checkpoint, and that can be the token. */
  #masked(text: string): string {
    const token = this.#credential?.value.split(' ').at(-1) ?? '';
    return token.length < MASKED_FROM_LENGTH ? text : text.replaceAll(token, MASK);
  }
}
