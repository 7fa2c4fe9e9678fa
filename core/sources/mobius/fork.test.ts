import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { addStore, editJson, readExactJson } from '#testing/folder-store.ts';
import { copyFixture } from '#testing/scratch.ts';
import { recordedDatabase, VERSIONS } from '#testing/mobius-database.ts';

const TRANSCRIPT = 'SELECT items_json FROM transcript_delta WHERE session_id = ? AND sequence = 0';

test.each(VERSIONS)('%s: a fork starts as the one that mobius made at the same message', async (version) => {
  const db = recordedDatabase(version);
  const [theirs] = db.sql('SELECT * FROM sessions WHERE parent_session_id = ? AND catalog_visible', db.id);
  const { engine, steps } = await db.add();
  const { nativeId } = await engine.call('forks.create', { checkpointId: (await steps(db.id))[3].id });

  expect(db.sql(TRANSCRIPT, nativeId)).toEqual(db.sql(TRANSCRIPT, theirs.session_id));
  expect(db.row(nativeId)).toMatchObject({
    parent_session_id: db.id,
    parent_sequence: theirs.parent_sequence,
    session_context_json: theirs.session_context_json,
    latest_sequence: 0,
  });
  const ours = db.checkpoint(nativeId);
  expect(Object.keys(ours)).toEqual(Object.keys(db.checkpoint(theirs.session_id)));
  expect(ours).toMatchObject({ pending_approval: null, pending_tools: [], total_usage: { total_tokens: 0 } });
});

test('a step with an unanswered call offers the message before it, and a subagent offers nothing', async () => {
  const db = recordedDatabase();
  const { steps, session } = await db.add();
  const [prompt, waiting] = (await steps(db.id)).slice(-2);
  expect(waiting).toMatchObject({ forkable: false, forkInsteadId: prompt.id });
  const subagent = (await session(db.id)).children.find(({ relation }) => relation === 'subagent');
  expect((await steps(subagent.id)).map(({ forkable }) => forkable)).toEqual([false, false]);
});

test('the plan warns of an undone compaction and of an unanswered message', async () => {
  const db = recordedDatabase();
  const { engine, steps } = await db.add();
  const { warnings } = await engine.call('forks.plan', { checkpointId: (await steps(db.id)).at(-2).id });
  expect(warnings.join(' ')).toMatch(/whole conversation.*unanswered message/);
});

test.each([
  'PRAGMA user_version = 10',
  'PRAGMA application_id = 7',
  'ALTER TABLE sessions ADD COLUMN kind TEXT',
  `UPDATE sessions SET latest_checkpoint_json = json_remove(latest_checkpoint_json, '$.version')`,
])('an unknown layout is read, and never written: %s', async (change) => {
  const db = recordedDatabase();
  db.sql(change);
  const before = readFileSync(db.path);
  const { engine, steps, report } = await db.add();
  expect(report).toMatchObject({ sessions: 3, problems: [] });
  await expect(engine.call('forks.create', { checkpointId: (await steps(db.id))[3].id })).rejects.toThrow(
    /does not recognise this layout/,
  );
  expect(readFileSync(db.path).equals(before)).toBe(true);
});

test('an id that is taken or is no UUID is refused', async () => {
  const db = recordedDatabase();
  const { engine, steps } = await db.add();
  const checkpointId = (await steps(db.id))[3].id;
  await expect(engine.call('forks.create', { checkpointId, nativeId: db.id })).rejects.toThrow(/already has/);
  await expect(engine.call('forks.create', { checkpointId, nativeId: '../x' })).rejects.toThrow(/UUID/);
});

test('a chat that mobius deleted still forks', async () => {
  const db = recordedDatabase('0.16.46');
  const { engine, steps, sync, session } = await db.add();
  db.sql('DELETE FROM sessions');
  await sync();
  const fork = await engine.call('forks.create', { checkpointId: (await steps(db.id))[3].id });
  expect(db.row(fork.nativeId)).toMatchObject({ parent_session_id: null, context_count: 6 });
  expect((await session(fork.sessionId)).parent.nativeId).toBe(db.id);
});

async function forkFile(edit) {
  const path = copyFixture('mobius/0.16.46/checkpoint.json');
  editJson(path, edit);
  const { engine, sessions, steps } = await addStore(path);
  const [step] = await steps((await sessions())[0].id);
  return { folder: dirname(path), fork: await engine.call('forks.create', { checkpointId: step.id }) };
}

test('the fork of a file is a file beside it, less open calls and attachments, with exact numbers', async () => {
  const { folder, fork } = await forkFile(({ metadata, context }) => {
    metadata.big = JSON.rawJSON('9007199254740993');
    context[3]._mobius_attachments = context[3]._mobius_message.attachments = [{ name: 'a.png' }];
  });
  expect(dirname(fork.path)).toBe(folder);
  const { context, pending_approval: approval } = readExactJson(fork.path);
  expect([context.length, approval]).toEqual([4, null]);
  expect(readFileSync(fork.path, 'utf8')).toContain('"big":9007199254740993');
  expect(readFileSync(fork.path, 'utf8')).not.toContain('a.png');
});

test('a file of an unknown version is not forked', async () => {
  await expect(forkFile((checkpoint) => (checkpoint.version = 99))).rejects.toThrow(/version 99/);
});
