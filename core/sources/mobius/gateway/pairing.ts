import { existsSync } from 'node:fs';
import { z } from 'zod';
import { StepbackError } from '#shared/errors.ts';
import type { Json } from '#shared/json.ts';
import type { PairingForm } from '#shared/model/store.ts';
import { configOf, databaseOf } from '../store.ts';
import { configuredAddress, parseAddress } from './address.ts';
import type { Address, Connection } from './connection.ts';
import { greet } from './handshake.ts';

/** `address` is the one that the user gave. Without it, the gateway is wherever its settings now say. */
const secretShape = z.object({ token: z.string(), address: z.string().nullable() });

function addressOf(database: string, given: string | null): Address {
  if (given !== null) return parseAddress(given);
  if (existsSync(configOf(database))) return configuredAddress(configOf(database));
  throw new StepbackError(
    'invalid',
    `There is no gateway.toml beside ${database}. Give the gateway’s address.`,
  );
}

export function pairingForm(store: string): PairingForm | null {
  const database = databaseOf(store);
  if (database === null) return null;
  const optional = existsSync(configOf(database));
  return {
    text: 'mobius takes decisions only through its gateway. Type /pair in mobius, and enter the one-time code here within ten minutes.',
    warning:
      'The gateway gives every paired client full control of its chats. Stepback keeps its token in a private file and uses it only to deliver your decisions.',
    inputs: [
      { name: 'code', label: 'One-time code', secret: true },
      {
        name: 'address',
        label: 'Gateway address',
        secret: false,
        optional,
        placeholder: optional ? 'As in gateway.toml' : '127.0.0.1:PORT',
      },
    ],
  };
}

export async function pair(store: string, values: Record<string, string>): Promise<Json> {
  const code = values.code?.trim();
  if (!code)
    throw new StepbackError('invalid', 'The one-time code is missing. Type /pair in mobius to get one.');
  const address = values.address?.trim() || null;
  const target = addressOf(databaseOf(store) ?? store, address);
  const { connection, welcome } = await greet(target, { type: 'pair', code, client_label: 'Stepback' });
  connection.close();
  if (typeof welcome.token !== 'string') throw new StepbackError('failed', 'The gateway gave no token.');
  return { token: welcome.token, address };
}

export async function connectPaired(database: string, secret: Json): Promise<Connection> {
  const { data: paired } = secretShape.safeParse(secret);
  if (!paired) {
    throw new StepbackError(
      'failed',
      existsSync(configOf(database))
        ? 'Stepback is not paired with this store’s mobius gateway. Pair it under Stores (on the command line, "stepback pair"), then retry.'
        : 'mobius takes decisions only through its gateway, and this database has no gateway.toml beside it. A copy has no agent to answer. If a gateway does serve it, pair with its address, then retry.',
    );
  }
  const greeting = { type: 'authenticate', token: paired.token } as const;
  return (await greet(addressOf(database, paired.address), greeting)).connection;
}
