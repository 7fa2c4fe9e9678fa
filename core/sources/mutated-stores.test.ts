// `--mode long` tries many more.
import { readFileSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Library } from '#core/library/library.ts';
import { activeStores, couldNotBeRead } from '#core/library/stores.ts';
import { StepbackError } from '#shared/errors.ts';
import { parseJsonOrText } from '#shared/json.ts';
import { filesIn, JSON_STORES, jsonFilesIn, SQLITE_STORES, stepsOf } from '#testing/every-store.ts';
import { addStore } from '#testing/folder-store.ts';
import { allRows, exportBytes } from '#testing/library-contents.ts';
import { mutateBytes, mutateJson, oneOf, pickFrom, picks } from '#testing/mutations.ts';
import { copyFixture } from '#testing/scratch.ts';

const RUNS = import.meta.env.MODE === 'long' ? 60 : 5;
const A_BUG =
  /Cannot (read|convert|destructure)|is not (a function|iterable)|call stack|constraint|can only bind|Invalid time/i;
const HOLDS_A_RECORD = /^(checkpoint|metadata|value|header|body|\w+_json)$/;

/** Each of these damages a store, and returns all that names what it damaged. */
function mutateFile(store, pick) {
  const path = oneOf(jsonFilesIn(store), pick);
  const text = readFileSync(path, 'utf8');
  writeFileSync(path, mutateJson(text, path.endsWith('l'), pick));
  return path + text;
}

function mutateRows(store, pick) {
  const db = new Database(filesIn(store, /\.sqlite3?$/)[0]);
  db.pragma('ignore_check_constraints = ON');
  const tables = db
    .prepare(`SELECT name FROM pragma_table_list WHERE NOT wr AND name NOT LIKE 'sqlite%'`)
    .pluck()
    .all()
    .sort();
  const cells = tables.flatMap((table) =>
    db
      .prepare(`SELECT rowid AS rowid, * FROM ${table}`)
      .all()
      .flatMap((row) =>
        Object.keys(row)
          .filter((column) => HOLDS_A_RECORD.test(column) && row[column])
          .map((column) => ({ table, row, column })),
      ),
  );
  const named = Array.from({ length: 3 }, () => {
    const { table, row, column } = oneOf(cells, pick);
    const value = row[column];
    const isJson = typeof parseJsonOrText(String(value)) !== 'string';
    const bytes = isJson ? mutateJson(String(value), false, pick) : mutateBytes(Buffer.from(value), pick);
    db.prepare(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`).run(
      typeof value === 'string' ? String(bytes) : bytes,
      row.rowid,
    );
    return `${row.thread_id ?? row.session_id ?? row.id} ${value}`;
  });
  db.close();
  return named.join();
}

async function everySession(engine) {
  const sessions = await allRows(engine, 'sessions.list', { subagents: true });
  return Promise.all(
    sessions.map(async (session) => ({ ...session, steps: await stepsOf(engine, session.id) })),
  );
}

/** A refusal is in order. Anything else that is thrown is a bug. */
function refusal(error) {
  if (!(error instanceof StepbackError) || A_BUG.test(error.message)) throw error;
}

test.each([
  ...JSON_STORES.map((name) => [name, mutateFile]),
  ...SQLITE_STORES.map((name) => [name, mutateRows]),
])(
  'damage in %s breaks nothing, and leaves other sessions as they were',
  { timeout: RUNS * 30_000 },
  async (fixture, mutate) => {
    const clean = await everySession((await addStore(copyFixture(fixture))).engine);
    const property = fc.asyncProperty(picks, async (numbers) => {
      const store = copyFixture(fixture);
      const damaged = mutate(store, pickFrom(numbers));
      const { engine, report } = await addStore(store);
      expect(report.problems.filter(({ message }) => A_BUG.test(message))).toEqual([]);
      const library = new Library((await engine.call('app.info', {})).libraryPath);
      const unread = activeStores(library).filter(({ id }) => couldNotBeRead(library, id));
      library.close();
      expect(unread, JSON.stringify(report.problems)).toEqual([]);

      const sessions = await everySession(engine);
      for (const { nativeId, steps } of clean.filter(
        (each) => !each.parentId && !damaged.includes(each.nativeId),
      )) {
        expect(sessions.find((session) => session.nativeId === nativeId)?.steps, nativeId).toEqual(steps);
      }
      for (const { id } of sessions.filter(({ nativeId }) => damaged.includes(nativeId))) {
        await engine.call('sessions.get', { id });
        const last = (await allRows(engine, 'checkpoints.list', { sessionId: id })).at(-1);
        if (last) await engine.call('checkpoints.context', { id: last.id });
        for (const format of ['bundle', 'markdown']) await exportBytes(engine, id, format);
        await exportBytes(engine, id, 'native').catch(refusal);
      }
      await engine.call('approvals.inbox', {});
      await engine.call('usage.report', { by: 'day' });
      await engine.call('search.finishIndex', {});
      await engine.close();
    });
    await fc.assert(property, { seed: 7, numRuns: RUNS });
  },
);
