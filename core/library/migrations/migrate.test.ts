import { hash } from 'node:crypto';
import { readdirSync, statfsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { askAtGate } from '#core/features/approvals/gate.ts';
import { RELEASES } from '#testing/compatibility.ts';
import { scratchEngine } from '#testing/engine.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { Database } from '../database.ts';
import { Library } from '../library.ts';
import { APPROVALS_1 } from './approvals-1.ts';
import { HISTORY_1 } from './history-1.ts';
import { migrate, newFile } from './migrate.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, statfsSync: vi.fn(fs.statfsSync) };
});

function opened(path) {
  const library = new Library(path);
  onTestFinished(() => library.close());
  return library;
}
const released = (version) => join(copyFixture(`releases/${version}`), 'library.sqlite');
const schemaOf = (database) => database.all('SELECT type, name, sql FROM sqlite_schema ORDER BY name');

describe('a file with one migration behind it', () => {
  const FIRST =
    'CREATE TABLE t (n PRIMARY KEY); CREATE TABLE u (n REFERENCES t DEFERRABLE INITIALLY DEFERRED); INSERT INTO t VALUES (1)';
  const format = (...later) => ({ applicationId: 1, synchronous: 'NORMAL', migrations: [FIRST, ...later] });
  function scene() {
    const path = join(scratchFolder(), 'file');
    writeFileSync(path, newFile(format()));
    const open = (...later) => {
      const database = new Database(path, format(...later));
      onTestFinished(() => database.close());
      return database;
    };
    const copies = () => readdirSync(dirname(path)).filter((name) => name.includes('before'));
    return { path, open, copies };
  }

  test('takes the rest in order, SQL and code, with a copy kept meanwhile', () => {
    const { path, open, copies } = scene();
    let inCopy;
    const database = open('UPDATE t SET n = n + 1', (sqlite) => {
      const copy = new Sqlite(`${path}.before-format-3`);
      inCopy = copy.prepare('SELECT n FROM t').pluck().all();
      copy.close();
      sqlite.exec('UPDATE t SET n = n * 10');
    });
    expect(() => database.run('DELETE FROM t')).toThrow('not been upgraded');
    migrate(database);
    migrate(database);
    expect([inCopy, database.column('SELECT n FROM t'), copies()]).toEqual([[1], [20], []]);
  });

  test.each([
    ['fails', 'NOT SQL', 'syntax error'],
    ['fails its check', 'INSERT INTO u VALUES (7)', 'parents of 1 row are missing'],
  ])('stays as it was, beside its copy, when a migration %s', (_how, last, cause) => {
    const { open, copies } = scene();
    const database = open('UPDATE t SET n = 9', last);
    expect(() => migrate(database)).toThrow(new RegExp(`could not be upgraded.*before-format-3.*${cause}`));
    expect([database.version, database.column('SELECT n FROM t')]).toEqual([1, [1]]);
    expect(copies()).toEqual(['file.before-format-3']);
  });

  test('is refused once a newer Stepback has migrated it further', () => {
    const { open, copies } = scene();
    const older = open('UPDATE t SET n = 2');
    migrate(open('UPDATE t SET n = 2', 'UPDATE t SET n = 3'));
    expect(() => migrate(older)).toThrow('newer Stepback');
    expect([older.version, copies()]).toEqual([3, []]);
  });

  test('is left alone when there is no room for the copy', () => {
    const { open, copies } = scene();
    const database = open('DELETE FROM t');
    vi.mocked(statfsSync).mockReturnValueOnce({ bavail: 1, bsize: 4096 });
    expect(() => migrate(database)).toThrow(/no room to upgrade.*needs \d/);
    expect([database.version, copies()]).toEqual([1, []]);
  });

  test('is no longer written by a process that opened it before a newer one migrated it', () => {
    const { open } = scene();
    const older = open();
    migrate(open('SELECT 1'));
    expect(() => older.run('DELETE FROM t')).toThrow('newer Stepback');
  });
});

test('the released migrations are as they were', () => {
  expect([HISTORY_1, APPROVALS_1].map((sql) => hash('sha256', sql).slice(0, 12))).toEqual([
    'eaeb68e41e39',
    'c10850447bdb',
  ]);
});

describe.each(readdirSync(RELEASES))('the library of version %s', (version) => {
  test('migrates to the schema of a fresh one', () => {
    const [migrated, fresh] = [opened(released(version)), opened(join(scratchFolder(), 'library.sqlite'))];
    migrated.migrateHistory();
    for (const file of ['history', 'approvals']) {
      expect(schemaOf(migrated[file])).toEqual(schemaOf(fresh[file]));
      expect(migrated[file].count('PRAGMA auto_vacuum')).toBe(fresh[file].count('PRAGMA auto_vacuum'));
    }
  });

  test('takes questions, applies rules and gives answers while its history is being migrated', async () => {
    const libraryPath = released(version);
    const library = opened(libraryPath);
    const migrating = new Sqlite(libraryPath).exec('BEGIN IMMEDIATE');
    onTestFinished(() => migrating.close());
    const ask = (session, name) =>
      askAtGate(library, { session, name, arguments: {} }, { actor: 'gate', durable: false });
    expect((await ask('new run', 'drop_table')).answer.decision).toBe('reject');

    const asked = ask('job7', 'send');
    const engine = scratchEngine({ libraryPath });
    const waiting = async () => (await engine.call('approvals.inbox', {})).open.find(({ direct }) => direct);
    await expect.poll(waiting).toMatchObject({ source: 'ares', hasSession: true });
    await engine.call('approvals.decide', { id: (await waiting()).id, decision: { type: 'approve' } });
    expect((await asked).answer.decision).toBe('approve');
  });
});

test.each(['', '.approvals'])(
  'a running 0.1.0 can write no table of library.sqlite%s once it is migrated',
  (ending) => {
    const libraryPath = released('0.1.0');
    const running = new Sqlite(libraryPath + ending);
    onTestFinished(() => running.close());
    const tables = running
      .prepare(`SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite_%'`)
      .pluck()
      .all();
    const writes = tables.flatMap((table) => {
      const column = running.pragma(`table_info(${table})`)[0].name;
      return [
        `DELETE FROM ${table}`,
        `UPDATE ${table} SET ${column} = ${column}`,
        `INSERT INTO ${table} DEFAULT VALUES`,
      ];
    });
    const prepared = writes.map((sql) => running.prepare(sql));
    opened(libraryPath).migrateHistory();

    expect(tables.length).toBeGreaterThan(5);
    for (const statement of prepared) expect(() => statement.run()).toThrow('restart_stepback');
  },
);

test('a request that a running 0.1.0 waits on says that its call will not run', () => {
  const libraryPath = released('0.1.0');
  const running = new Sqlite(`${libraryPath}.approvals`);
  const { id } = running
    .prepare(`UPDATE approvals SET asker = 'socket', state = 'pending' WHERE key = 1 RETURNING id`)
    .get();
  running.close();
  const warned = `SELECT id FROM approvals WHERE detail LIKE '%the call does not run%'`;
  expect(opened(libraryPath).approvals.column(warned)).toEqual([id]);
});
