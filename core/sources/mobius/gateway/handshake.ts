import { StepbackError } from '#shared/errors.ts';
import { asNumber, type JsonObject } from '#shared/json.ts';
import { Connection, formatAddress, refusal, type Address } from './connection.ts';

export type Greeting =
  { type: 'pair'; code: string; client_label: string } | { type: 'authenticate'; token: string };

export interface Greeted {
  connection: Connection;
  /** `paired` or `authenticated`. */
  welcome: JsonObject;
}

/** Opening a session can start its agent, which takes a few seconds on a busy machine. */
const TIMEOUT_MS = 20_000;

/** How each generation of the protocol has a client describe itself, and a version that did. */
const DIALECTS: { version: number; client: JsonObject }[] = [
  { version: 97, client: { client: {} } },
  { version: 76, client: { client_kind: 'cli' } },
];

async function attempt(
  address: Address,
  version: number,
  message: JsonObject,
  timeoutMs: number,
): Promise<{ connection: Connection; answer: JsonObject | null }> {
  const connection = new Connection(address, version, timeoutMs);
  try {
    connection.send(message);
    return { connection, answer: await connection.next() };
  } catch (error) {
    connection.close();
    throw error;
  }
}

/**
 * A gateway hangs up on a greeting of the wrong shape, and answers one of the wrong version with its own.
 * Neither uses up a pairing code.
 */
export async function greet(address: Address, greeting: Greeting, timeoutMs = TIMEOUT_MS): Promise<Greeted> {
  for (const { version, client } of DIALECTS) {
    const message = { ...greeting, ...client };
    let { connection, answer } = await attempt(address, version, message, timeoutMs);
    if (answer?.code === 'protocol_version') {
      connection.close();
      ({ connection, answer } = await attempt(address, asNumber(answer.version) ?? 0, message, timeoutMs));
    }
    if (answer?.type === 'paired' || answer?.type === 'authenticated') return { connection, welcome: answer };
    connection.close();
    if (answer?.code === 'unauthorized') throw unauthorized(greeting);
    if (answer?.type === 'error') throw refusal(answer);
  }
  throw new StepbackError(
    'failed',
    `What listens on ${formatAddress(address)} is not a mobius gateway, or is a version whose greeting Stepback does not know.`,
  );
}

function unauthorized({ type }: Greeting): StepbackError {
  return new StepbackError(
    'failed',
    type === 'pair'
      ? 'The gateway did not accept this code. A code works once, for ten minutes: type /pair in mobius for a new one.'
      : 'The gateway no longer accepts Stepback’s token. Pair this store again, then retry.',
  );
}
