import { createXXHash128, type IHasher } from 'hash-wasm';
import { StepbackError } from '#shared/errors.ts';
import { sameJson } from '#shared/json.ts';
import { oneLine } from '#shared/visible-text.ts';
import type { ApprovalChannel, Confirmation, Delivery } from '../../source.ts';
import { endsInOurAnswer } from '../answers/answer-list.ts';
import {
  answerProgress,
  answersWith,
  fromKeptRow,
  needsRemoving,
  needsWriting,
  readDelivery,
  receiptOf,
} from '../answers/delivery.ts';
import { outcomeOf } from '../decode/outcomes.ts';
import { START } from '../decode/rows.ts';
import { Snapshots } from '../decode/snapshots.ts';
import { answerRowsOf, postgresAddress, rightsToAnswer } from './answer-rows.ts';
import { connectionTo, withConnection, type Connection } from './connection.ts';
import { isSignedBy, setAnswers, signed } from './set-answers.ts';
import { findTables, type Tables } from './tables.ts';
import { fetchThreads, type SavedThread } from './thread.ts';

/** A change elsewhere in the thread also stops a write, so the thread is read anew and the write tried again. */
const ATTEMPTS = 5;

interface ThreadAsSeen {
  tables: Tables;
  thread: SavedThread;
  progress: Confirmation;
}

function progressIn(thread: SavedThread, delivery: Delivery, xxh3: IHasher): Confirmation {
  const { address, value } = readDelivery(delivery);
  const { signature, turn } = postgresAddress.parse(delivery.request.address);
  const head = thread.entries.findLast(({ namespace }) => namespace === '');
  if (thread.keepsOnlyHead && head && !thread.entries.some(({ id }) => id === address.checkpoint)) {
    const { metadata, versions } = new Snapshots(thread).get(head.id) ?? {};
    const detail = 'The thread has gone on, and its saver keeps no record of whether it used this answer.';
    return metadata?.source === 'loop' && sameJson(versions?.[START], turn)
      ? { state: 'applied' }
      : { state: 'resolved-elsewhere', detail };
  }
  const { resume, answers } = outcomeOf(address.taskId, thread.writes(address.checkpoint));
  if (
    resume &&
    endsInOurAnswer(resume) &&
    answers.length === address.position + 1 &&
    !isSignedBy(resume, signature)
  )
    return {
      state: 'resolved-elsewhere',
      detail: `Someone else answered this first, from their own Stepback. Their answer stands: ${oneLine(JSON.stringify(answers.at(-1)), 300)}`,
    };
  return answerProgress(thread, address, value, xxh3);
}

async function look(connection: Connection, delivery: Delivery): Promise<ThreadAsSeen> {
  const xxh3 = await createXXHash128();
  const [tables] = await findTables(connection.query, connection.address);
  const ids = [readDelivery(delivery).address.threadId];
  const [thread] = (await fetchThreads(connection, tables, ids)) as [SavedThread];
  return { tables, thread, progress: await thread.attempt(() => progressIn(thread, delivery, xxh3)) };
}

/** `write` gives false if the thread was no longer as it was seen. */
function writeUnlessChanged(
  delivery: Delivery,
  write: (connection: Connection, seen: ThreadAsSeen) => Promise<boolean>,
): Promise<void> {
  return withConnection(connectionTo(delivery.store), async (connection) => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++)
      if (await write(connection, await look(connection, delivery))) return;
    throw new StepbackError('failed', 'The thread kept changing, so nothing was written. Try again.');
  });
}

export const resumeRows: ApprovalChannel = {
  async deliver(delivery) {
    const { address, value } = readDelivery(delivery);
    const { signature } = postgresAddress.parse(delivery.request.address);
    await writeUnlessChanged(delivery, async (connection, { tables, thread, progress }) => {
      if (!needsWriting(progress)) return true;
      const rows = answerRowsOf(thread, address);
      tables.require(rightsToAnswer(rows), ['checkpoint_writes']);
      const answers = signed(answersWith(address, value), signature);
      return setAnswers(connection, tables, thread, address, answers, [...rows.failures, ...rows.spent]);
    });
    return receiptOf(delivery, address);
  },

  confirm: (delivery) =>
    withConnection(
      connectionTo(delivery.store),
      async (connection) => (await look(connection, delivery)).progress,
    ),

  retract(delivery) {
    const { address } = readDelivery(delivery);
    return writeUnlessChanged(delivery, async (connection, { tables, thread, progress }) => {
      if (!needsRemoving(progress)) return true;
      const { failures } = answerRowsOf(thread, address);
      const earlier = address.earlier && fromKeptRow(address.earlier);
      tables.require(earlier && failures.length === 0 ? ['UPDATE'] : ['DELETE'], ['checkpoint_writes']);
      return setAnswers(connection, tables, thread, address, earlier, failures);
    });
  },
};
