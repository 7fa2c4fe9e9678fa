import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { onFile } from '#core/io/file-errors.ts';
import { readForeignDatabase } from '#core/io/foreign-sqlite.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Json } from '#shared/json.ts';
import type { Decision } from '#shared/model/approval.ts';
import type { ApprovalChannel, Delivery } from '../../source.ts';
import { eventsOfKind } from '../database/rows.ts';
import { requestAddress } from '../requests.ts';
import { databaseOf } from '../store.ts';
import { outcomeOf, rejectionOf, requestStatusOf } from './outcome.ts';
import { connectPaired } from './pairing.ts';

/** The gateway says `accepted` before the agent has looked at a decision. The row says when it has. */
const ROW_CHECKS_MS = [0, 10, 25, 50, 100, 250, 500, 1000, 1000, 2000, 2000, 3000];

/** A decision that came second gets a warning, just after the agent has acted on the first. */
const WARNING_WAIT_MS = 250;

function decisionOf({ answer }: Delivery): Decision {
  const [decision] = answer.type === 'decisions' ? answer.decisions : [];
  if (!decision) throw new StepbackError('invalid', 'mobius takes a decision, not a value.');
  return decision;
}

function wireDecision(decision: Decision): Json {
  switch (decision.type) {
    case 'approve':
      return 'approved';
    case 'approve-for-session':
      return 'approved_for_session';
    case 'reject':
      return { denied: { rejection: rejectionOf(decision) } };
    case 'abort':
      return 'abort';
    default:
      throw new StepbackError('invalid', `mobius does not take the decision "${decision.type}".`);
  }
}

function databaseFor({ store }: Delivery): string {
  return databaseOf(store.path) ?? store.path;
}

function look<Result>(delivery: Delivery, read: (db: Database.Database) => Result): Result {
  const path = databaseFor(delivery);
  return onFile(path, () => readForeignDatabase(path, read));
}

function isAsked(delivery: Delivery): boolean {
  return look(delivery, (db) => requestStatusOf(db, delivery.request)) === 'asked';
}

function requireAsked(delivery: Delivery): void {
  if (!isAsked(delivery))
    throw new StepbackError('conflict', 'mobius is no longer waiting for this decision.');
}

/** Waits for the agent to take a decision, and throws if the one that it took was another client's. */
async function untilTaken(delivery: Delivery, sessionId: string, submissionId: string): Promise<void> {
  for (const wait of ROW_CHECKS_MS) {
    await sleep(wait);
    if (!isAsked(delivery)) break;
  }
  await sleep(WARNING_WAIT_MS);
  if (look(delivery, (db) => eventsOfKind(db, sessionId, 'warning', submissionId)).length > 0) {
    throw new StepbackError('conflict', 'mobius did not use this decision: another client answered first.');
  }
}

async function deliver(delivery: Delivery): Promise<{ detail?: string }> {
  const { request, store } = delivery;
  const op = { type: 'exec_approval', id: request.key, decision: wireDecision(decisionOf(delivery)) };
  const { sessionId } = requestAddress.parse(request.address);
  requireAsked(delivery);

  const connection = await connectPaired(databaseFor(delivery), store.secret);
  try {
    const [opening, id] = [randomUUID(), randomUUID()];
    connection.send({
      type: 'open_session',
      request_id: opening,
      session_id: sessionId,
      last_sequence: null,
    });
    await connection.reply('session_opened', opening);
    requireAsked(delivery);
    connection.send({ type: 'submit', session_id: sessionId, submission: { id, op } });
    await connection.reply('accepted', id);
    // From here on the gateway has it, so a slow agent is no failure to deliver: `confirm` tells the rest.
    await untilTaken(delivery, sessionId, id);
    return {};
  } finally {
    connection.close();
  }
}

export const gatewayChannel: ApprovalChannel = {
  deliver,
  confirm: async (delivery) => look(delivery, (db) => outcomeOf(db, delivery.request, decisionOf(delivery))),
};
