import { chmodSync, copyFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { ForeignDatabase, writeForeignDatabase } from './foreign-sqlite.ts';

function storeHolding(value) {
  const db = new Sqlite(join(scratchFolder(), 'store.db')).exec(
    `PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (${value})`,
  );
  onTestFinished(() => db.close());
  return db;
}

function follow(path) {
  const database = new ForeignDatabase(path);
  onTestFinished(() => database.close());
  return {
    database,
    news: () => [...database.readIfChanged((db) => db.prepare('SELECT n FROM t').pluck().all())],
  };
}

test('it is read again only after a commit, or after a read that was cut short', () => {
  const writer = storeHolding(1);
  const { database, news } = follow(writer.name);
  expect(
    database
      .readIfChanged(() => ['first', 'second'])
      .take(1)
      .toArray(),
  ).toEqual(['first']);
  expect([news(), news()]).toEqual([[1], []]);
  writer.exec('INSERT INTO t VALUES (2)');
  expect(news()).toEqual([1, 2]);
});

test('a file that was replaced is opened afresh', () => {
  const [first, second] = [storeHolding(1).close(), storeHolding(2).close()];
  const { news } = follow(first.name);
  news();
  renameSync(second.name, first.name);
  expect(news()).toEqual([2]);
});

test('a copy that is put over the file is read, though nothing was committed', () => {
  const [first, second] = [storeHolding(1).close(), storeHolding(2).close()];
  const { news } = follow(first.name);
  news();
  writeFileSync(first.name, readFileSync(second.name));
  expect([news(), news()]).toEqual([[2], []]);
});

test('a write is whole or not at all, and never makes a store that was not there', () => {
  const { name } = storeHolding(1);
  expect(() => writeForeignDatabase(name, (db) => db.exec('DELETE FROM t; NOT SQL'))).toThrow(name);
  expect(follow(name).news()).toEqual([1]);
  expect(() => writeForeignDatabase(`${name}.gone`, () => {})).toThrow('No such file or folder.');
});

test('a read-only folder is read from a private copy, with what is still in the -wal', () => {
  const writer = storeHolding(7);
  const folder = scratchFolder();
  for (const ending of ['', '-wal']) copyFileSync(writer.name + ending, join(folder, `store.db${ending}`));
  chmodSync(folder, 0o555);
  // Permissions do not bind root.
  const user = process.geteuid();
  if (user === 0) process.seteuid(65_534);
  try {
    expect(follow(join(folder, 'store.db')).news()).toEqual([7]);
  } finally {
    process.seteuid(user);
    chmodSync(folder, 0o700);
  }
  expect(readdirSync(folder)).toEqual(['store.db', 'store.db-wal']);
});
