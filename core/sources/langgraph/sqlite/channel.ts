import type { Database } from 'better-sqlite3';
import { createXXHash128, type IHasher } from 'hash-wasm';
import { onFile } from '#core/io/file-errors.ts';
import { stampFile } from '#core/io/file-stamp.ts';
import { readForeignDatabase, writeForeignDatabase } from '#core/io/foreign-sqlite.ts';
import type { ApprovalChannel } from '../../source.ts';
import { withoutLastAnswer } from '../answers/answer-list.ts';
import {
  answerProgress,
  answersWith,
  fromKeptRow,
  misplacedAnswers,
  needsRemoving,
  needsWriting,
  readDelivery,
  receiptOf,
} from '../answers/delivery.ts';
import type { QuestionAddress } from '../answers/requests.ts';
import { INTERRUPT, NO_TASK, RESUME, resumeIdx, type Encoded, type Thread } from '../decode/rows.ts';
import { RowWriter } from './schema.ts';
import { openThread } from './thread.ts';

/** Puts the task back as it was when it asked, with these answers. The error of a refused answer goes too. */
function setAnswers(db: Database, thread: Thread, address: QuestionAddress, answers: Encoded | null): void {
  const { threadId, checkpoint, taskId, interrupt } = address;
  const on = {
    id: checkpoint,
    namespace: thread.entries.find(({ id }) => id === checkpoint)?.namespace ?? '',
  };
  db.prepare(
    'DELETE FROM writes WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ? AND task_id = ? AND channel != ?',
  ).run(threadId, on.namespace, checkpoint, taskId, INTERRUPT);
  const writer = new RowWriter(db, threadId);
  // An old saver overwrites the interrupt when the run throws.
  if (!thread.writes(checkpoint).some((write) => write.taskId === taskId)) {
    writer.addWrite(on, { taskId, idx: interrupt.idx, channel: INTERRUPT, ...fromKeptRow(interrupt) });
  }
  if (answers)
    writer.addWrite(on, {
      taskId,
      idx: resumeIdx(interrupt),
      channel: RESUME,
      ...answers,
    });
}

/** `Command({ resume })` leaves its value behind, and `invoke(null)` would give it to the next question too. */
function dropSpentAnswers(db: Database, { threadId, head }: QuestionAddress): void {
  db.prepare(
    'DELETE FROM writes WHERE thread_id = ? AND checkpoint_id >= ? AND task_id = ? AND channel = ?',
  ).run(threadId, head, NO_TASK, RESUME);
}

function dropMisplacedAnswers(db: Database, thread: Thread, xxh3: IHasher): void {
  for (const { entry, outcome } of misplacedAnswers(thread, xxh3)) {
    const { resume } = outcome;
    if (!resume) continue;
    db.prepare('DELETE FROM writes WHERE rowid = ?').run(resume.sequence);
    const earlier = withoutLastAnswer(resume);
    if (earlier) new RowWriter(db, thread.id).addWrite(entry, { ...resume, ...earlier });
  }
}

export const resumeRows: ApprovalChannel = {
  async deliver(delivery) {
    const { address, value } = readDelivery(delivery);
    const xxh3 = await createXXHash128();
    writeForeignDatabase(delivery.store.path, (db) => {
      const thread = openThread(db, address.threadId);
      if (!needsWriting(answerProgress(thread, address, value, xxh3))) return;
      dropMisplacedAnswers(db, thread, xxh3);
      setAnswers(db, thread, address, answersWith(address, value));
      dropSpentAnswers(db, address);
    });
    return receiptOf(delivery, address);
  },

  async confirm(delivery) {
    const { path } = delivery.store;
    if (!stampFile(path)) return { state: 'abandoned', detail: `${path} no longer exists.` };
    const { address, value } = readDelivery(delivery);
    const xxh3 = await createXXHash128();
    return onFile(path, () =>
      readForeignDatabase(path, (db) =>
        answerProgress(openThread(db, address.threadId), address, value, xxh3),
      ),
    );
  },

  async retract(delivery) {
    const { address, value } = readDelivery(delivery);
    const xxh3 = await createXXHash128();
    writeForeignDatabase(delivery.store.path, (db) => {
      const thread = openThread(db, address.threadId);
      if (!needsRemoving(answerProgress(thread, address, value, xxh3))) return;
      setAnswers(db, thread, address, address.earlier && fromKeptRow(address.earlier));
    });
  },
};
