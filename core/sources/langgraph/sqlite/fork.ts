import { existsSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { onFile } from '#core/io/file-errors.ts';
import { readForeignDatabase, tablesOf, writeForeignDatabase } from '#core/io/foreign-sqlite.ts';
import { writeNewFile } from '#core/io/whole-file.ts';
import { StepbackError } from '#shared/errors.ts';
import type { ForkRequest, PreparedFork } from '../../source.ts';
import { planFork } from '../fork/plan.ts';
import { newStore } from './new-store.ts';
import { createTables, RowWriter, schemaFault } from './schema.ts';
import { hasThread } from './thread.ts';

/** Whether the file has a saver's tables. Throws if it is another program's, or already has the thread. */
function checkTarget(db: Database, path: string, threadId: string): boolean {
  const tables = tablesOf(db);
  if (tables.size === 0) return false;
  const fault = schemaFault(tables);
  if (fault !== null) throw new StepbackError('invalid', `${path} is not a LangGraph store: ${fault}.`);
  if (hasThread(db, threadId))
    throw new StepbackError('conflict', `${path} already has a thread "${threadId}".`);
  return true;
}

export function prepareFork(request: ForkRequest): PreparedFork {
  const { path } = request.store;
  const exists = existsSync(path);
  const usualPlace = exists ? 'the same store' : 'a new file, since the store is gone';
  const place = request.imported ? 'a file of its own. Give that file to your checkpointer' : usualPlace;
  const { plan, content, ref } = planFork(request, place);
  const threadId = ref.nativeId;
  if (exists) onFile(path, () => readForeignDatabase(path, (db) => checkTarget(db, path, threadId)));
  return {
    plan,
    slots: content.slots,
    async write(claim) {
      claim(ref);
      if (existsSync(path)) {
        writeForeignDatabase(path, (db) => {
          if (!checkTarget(db, path, threadId)) createTables(db);
          const writer = new RowWriter(db, threadId);
          for (const row of content.rows()) writer.addCheckpoint(row);
        });
      } else {
        await writeNewFile(path, newStore(threadId, content.rows()));
      }
      return { ref, path, resume: plan.resume };
    },
  };
}
