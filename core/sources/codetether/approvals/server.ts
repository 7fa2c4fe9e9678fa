import { z } from 'zod';
import { messageOf, StepbackError } from '#shared/errors.ts';
import { asObject, parseJsonOrText, type Json } from '#shared/json.ts';
import type { PairingForm } from '#shared/model/store.ts';
import { ACTOR, type Verdict } from './log.ts';

const TIMEOUT_MS = 10_000;
const LOOPBACK = /^(localhost|\[::1\]|127(\.\d+){3})$/;
const EXAMPLE = '127.0.0.1:4096';

export const serverSchema = z.object({ origin: z.string(), token: z.string() });
export type Server = z.output<typeof serverSchema>;

export const PAIRING_FORM: PairingForm = {
  text: 'Send decisions through a `codetether serve` that runs in this workspace. Its token is CODETETHER_AUTH_TOKEN.',
  inputs: [
    { name: 'address', label: 'Address', secret: false, placeholder: EXAMPLE },
    { name: 'token', label: 'Token', secret: true },
  ],
};

function originOf(address: string): string {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (url?.protocol === 'http:' && LOOPBACK.test(url.hostname) && url.port !== '') return url.origin;
  throw new StepbackError(
    'invalid',
    `Give the address and port of a server on this machine, such as ${EXAMPLE}.`,
  );
}

async function postDecision(
  { origin, token }: Server,
  id: string,
  body: Json,
): Promise<{ status: number; text: string }> {
  const reply = await fetch(`${originOf(origin)}/v1/tools/approvals/${id}/decision`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch((error: unknown) => {
      const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
      throw new StepbackError('failed', `The codetether server at ${origin} did not answer: ${cause}`);
    });
  if (reply.status === 401)
    throw new StepbackError('failed', `The codetether server at ${origin} refused the token.`);
  if (reply.status === 403) {
    const advice =
      'The token needs the permission agent:execute, which CODETETHER_STATIC_TOKEN_ADMIN=true gives a plain token.';
    throw new StepbackError(
      'failed',
      `The policy of the codetether server at ${origin} refused the token. ${advice}`,
    );
  }
  return reply;
}

export async function pairServer(values: Record<string, string>): Promise<Server> {
  const server = { origin: originOf(values.address?.trim() ?? ''), token: values.token?.trim() ?? '' };
  if (!/^[ -~]+$/.test(server.token))
    throw new StepbackError('invalid', 'Give the server’s token, on one line.');
  // An empty decision passes the same checks as a real one, and is refused before anything is written.
  const { status, text } = await postDecision(server, 'none', { decision: '' });
  if (status === 400 && text.startsWith('decision must be')) return server;
  throw new StepbackError(
    'failed',
    `${server.origin} is not a codetether server that takes decisions (HTTP ${status}).`,
  );
}

/** Says whether the decision woke an agent inside the server. */
export async function sendDecision(
  server: Server,
  id: string,
  { status, reason }: Verdict,
): Promise<boolean> {
  const reply = await postDecision(server, id, { decision: status, actor: ACTOR, reason });
  const woke = asObject(parseJsonOrText(reply.text)).live_decision_delivered;
  if (reply.status === 200 && typeof woke === 'boolean') return woke;
  const problem =
    reply.status === 404
      ? 'does not know this request. It may be serving another workspace.'
      : `answered HTTP ${reply.status}: ${reply.text.slice(0, 200)}`;
  throw new StepbackError('failed', `The codetether server at ${server.origin} ${problem}`);
}
