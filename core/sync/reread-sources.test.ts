import { renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lastingFacts } from '#testing/compatibility.ts';
import { scratchEngine } from '#testing/engine.ts';
import { copyStores, unpackRecorded } from '#testing/every-store-library.ts';
import { JSON_STORES, SQLITE_STORES, stepsOf } from '#testing/every-store.ts';
import { LATER_SOURCES } from '#testing/later-reader.ts';
import { allHits, allRows, libraryContents } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';

/** Less what depends on whether the store is still there to be written to. */
function history({ sessions, usage }) {
  return {
    usage,
    sessions: sessions.map(({ id, title, parentId, parentCheckpointId, model, usage: own, checkpoints }) => ({
      id,
      title,
      parentId,
      parentCheckpointId,
      model,
      usage: own,
      checkpoints: checkpoints.map(({ pendingCount: _a, forkable: _c, forkObstacle: _d, ...step }) => step),
    })),
  };
}

describe.each([...JSON_STORES, ...SQLITE_STORES, 'codex/both-dialects'])('a later reader of %s', (name) => {
  async function readByBoth() {
    const [path, libraryPath] = [copyFixture(name), scratchLibrary()];
    const [first, fresh] = [scratchEngine({ libraryPath }), scratchEngine({ sources: LATER_SOURCES })];
    const { stores } = await first.call('stores.add', { paths: [path] });
    await fresh.call('stores.add', { paths: [path] });
    const later = () => scratchEngine({ libraryPath, sources: LATER_SOURCES });
    return { path, stores, first, later, expected: await libraryContents(fresh), fresh };
  }

  test('gives what a fresh import gives, and then finds nothing new', async () => {
    const { later, expected, fresh } = await readByBoth();
    const engine = later();
    expect(await engine.call('stores.sync', {})).toEqual({ sessions: 0, checkpoints: 0, problems: [] });
    expect(await libraryContents(engine)).toEqual(expected);
    const hits = async (each) =>
      (await allHits(each, { text: 'anew' })).map((hit) => hit.checkpointId).sort();
    expect(await hits(engine)).toEqual(await hits(fresh));
    expect(await engine.call('library.check', {})).toEqual([]);

    const events = [];
    engine.subscribe((event) => event.type === 'changed' && events.push(event));
    await engine.call('stores.sync', {});
    expect(events).toEqual([]);
  });

  test('reads the kept records when the files have gone, and goes on when they return', async () => {
    const { path, first, later, expected } = await readByBoth();
    renameSync(path, `${path}.away`);
    await first.call('stores.sync', {});
    const engine = later();
    await engine.call('stores.sync', {});
    expect(history(await libraryContents(engine))).toEqual(history(expected));

    renameSync(`${path}.away`, path);
    expect((await engine.call('stores.sync', {})).problems).toEqual([]);
    const contents = await libraryContents(engine);
    expect(history(contents)).toEqual(history(expected));
    expect(contents.sessions.filter(({ kept }) => kept)).toEqual([]);
  });

  test('reads the kept records of a removed store', async () => {
    const { path, stores, first, later, expected } = await readByBoth();
    for (const { id } of stores) await first.call('stores.remove', { id });
    const engine = later();
    await engine.call('stores.sync', {});
    const spelled = JSON.stringify(history(await libraryContents(engine))).replaceAll(path, '<store>');
    expect(JSON.parse(spelled)).toEqual(history(expected));
  });
});

test.each(['langgraph/js.sqlite', 'openai-agents/states'])(
  'a later reader of %s asks nothing again that was answered, even if no sync has seen the answer',
  async (name) => {
    const [path, libraryPath] = [copyFixture(name), scratchLibrary()];
    const [first, other] = [scratchEngine({ libraryPath }), scratchEngine()];
    const waiting = async (engine) =>
      (await allRows(engine, 'approvals.list', { states: ['pending'] })).filter(({ choices }) =>
        choices.includes('reject'),
      );
    for (const engine of [first, other]) await engine.call('stores.add', { paths: [path] });
    const [mine, ...theirs] = await waiting(first);
    expect(theirs.length).toBeGreaterThan(1);
    await first.call('approvals.decide', { id: mine.id, decision: { type: 'reject' } });
    for (const { id } of theirs) await other.call('approvals.decide', { id, decision: { type: 'reject' } });

    const later = scratchEngine({ libraryPath, sources: LATER_SOURCES });
    await later.call('stores.sync', {});
    expect(await waiting(later)).toEqual([]);
    expect((await later.call('approvals.get', { id: mine.id })).state).toBe('delivered');
  },
);

describe('the library that 0.1.0 made of every store', () => {
  function opened(options = {}) {
    const [libraryPath, folder] = [scratchLibrary(), scratchFolder()];
    const facts = unpackRecorded(libraryPath, folder);
    return { facts, folder, engine: scratchEngine({ libraryPath, ...options }) };
  }

  test('opens whole, and stays so when it is read again', async () => {
    const { facts, engine } = opened();
    expect(await lastingFacts(engine)).toEqual(facts.sessions);
    const steps = [];
    for (const { id } of facts.sessions)
      steps.push(...(await allRows(engine, 'checkpoints.list', { sessionId: id })));

    await engine.call('stores.sync', {});
    // A later reader may find better titles and steps in the same records.
    const unchanging = ({ title: _title, steps: _steps, ...rest }) => rest;
    expect((await lastingFacts(engine)).map(unchanging)).toEqual(facts.sessions.map(unchanging));
    for (const { id, sessionId } of steps)
      expect(await engine.call('checkpoints.get', { id })).toMatchObject({ sessionId });
    expect(await engine.call('library.check', {})).toEqual([]);
  }, 120_000);

  test('equals a fresh import of the files that it once had, once a later reader has read it', async () => {
    const { facts, folder, engine } = opened({ sources: LATER_SOURCES });
    await engine.call('stores.sync', {});
    const outline = async (each) => {
      const [sessions, tokens] = [{}, {}];
      for (const { id, source, nativeId, relation, model, usage } of await allRows(each, 'sessions.list', {
        subagents: true,
      })) {
        const { title } = await each.call('sessions.rename', { id, title: '' });
        const steps = await stepsOf(each, id);
        (sessions[`${source} ${nativeId}`] ??= []).push({ title, relation, model, steps });
        // Which of two equal copies owns a response goes by their ids, and some ids go by the folder.
        for (const [kind, count] of Object.entries(usage ?? {}))
          tokens[`${source} ${kind}`] = (tokens[`${source} ${kind}`] ?? 0) + count;
      }
      for (const list of Object.values(sessions))
        list.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
      return { sessions, tokens };
    };

    const listed = await allRows(engine, 'sessions.list', { subagents: true });
    expect(listed.map(({ id }) => id).sort()).toEqual(facts.sessions.map(({ id }) => id));
    const pinned = listed.filter((session) => session.pinned);
    expect(pinned.map(({ title }) => title).sort()).toEqual(facts.pinned.map((id) => `Mine: ${id}`));
    expect((await engine.call('rules.list', {})).map(({ id }) => id).sort()).toEqual(facts.rules);
    expect(listed.filter(({ kept }) => kept).length).toBe(9);
    const upgraded = await outline(engine);

    await engine.close();
    rmSync(folder, { recursive: true });
    const fresh = scratchEngine({ sources: LATER_SOURCES });
    await fresh.call('stores.add', { paths: copyStores(folder) });
    const deleted = (await allRows(fresh, 'sessions.list', {})).filter(({ source, nativeId }) =>
      facts.deleted.includes(`${source} ${nativeId}`),
    );
    await fresh.call('sessions.delete', { ids: deleted.map(({ id }) => id) });
    expect(upgraded).toEqual(await outline(fresh));
  }, 120_000);
});
