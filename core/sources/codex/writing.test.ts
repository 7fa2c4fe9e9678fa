import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'shell-quote';
import { describe, expect, test } from 'vitest';
import {
  added,
  addedFixture,
  expectedOf,
  filesOf,
  item,
  recordsOf,
  rootWith,
  THREAD,
  turn,
} from '#testing/codex.ts';
import { exportBytes } from '#testing/library-contents.ts';
import { scratchFolder } from '#testing/scratch.ts';

const { reverted, fork } = expectedOf('paginated').threads;
const [basic, pointer] = expectedOf('both-dialects').sessions;

describe('forks', () => {
  test.each(['paginated', 'legacy'])(
    'every step forks into a thread with its conversation: %s',
    async (fixture) => {
      const { engine, session, steps, said } = await addedFixture(fixture);
      for (const step of await steps(fixture === 'legacy' ? expectedOf(fixture).threads.main : reverted)) {
        const made = await engine.call('forks.create', { checkpointId: step.id });
        const { head, status, usage } = await session(made.sessionId);
        expect(await said(head.id)).toEqual(await said(step.id));
        expect([status, usage?.output ?? 0]).toEqual(['idle', 0]);
        expect(readFileSync(made.path, 'utf8')).not.toContain('history_base');
      }
    },
  );

  test('a step with an unanswered call or a lone reasoning item is not offered', async () => {
    const call = item('function_call', { name: 'exec_command', arguments: '{"cmd":"ls"}', call_id: 'a' });
    const { steps } = await added(
      rootWith([...turn(1, 'One'), call, ...turn(2, 'Two'), item('reasoning', { summary: [] })]),
    );
    const all = await steps(THREAD);
    expect(all.map(({ forkable, forkInsteadId }) => [forkable, forkInsteadId])).toEqual([
      [true, null],
      [false, all[0].id],
      [true, null],
      [false, all[2].id],
    ]);
  });

  test('the resume command is quoted, and names a root that is not the usual one', async () => {
    const cwd = `/home/dev/it's $(here); "now"`;
    const { engine, root, steps } = await added(rootWith(turn(1, 'Go'), { cwd }));
    const { resume, nativeId } = await engine.call('forks.create', {
      checkpointId: (await steps(THREAD))[0].id,
    });
    expect(parse(resume)).toEqual([
      'cd',
      cwd,
      { op: '&&' },
      `CODEX_HOME=${root}`,
      'codex',
      'resume',
      nativeId,
    ]);
  });

  test('an id that is taken or is no UUID is refused', async () => {
    const { engine, steps } = await added(rootWith(turn(1, 'Go')));
    const [{ id: checkpointId }] = await steps(THREAD);
    await expect(engine.call('forks.create', { checkpointId, nativeId: THREAD })).rejects.toThrow('already');
    await expect(engine.call('forks.create', { checkpointId, nativeId: '../x' })).rejects.toThrow('UUID');
  });

  test('the fork of a lone file is written beside it', async () => {
    const lone = join(scratchFolder(), 'sent.jsonl');
    copyFileSync(filesOf(rootWith(turn(1, 'Go')))[0], lone);
    const { engine, steps } = await added(lone);
    const made = await engine.call('forks.create', { checkpointId: (await steps(THREAD))[0].id });
    expect(dirname(made.path)).toBe(dirname(lone));
    expect(parse(made.resume)).toContain('cp');
  });
});

describe('native export', () => {
  test('a thread in one file is that file, byte for byte', async () => {
    for (const fixture of ['both-dialects', 'legacy']) {
      const { engine, root } = await addedFixture(fixture);
      for (const path of filesOf(root).filter((each) => !each.includes(pointer.id))) {
        const original = readFileSync(path, 'utf8');
        expect((await exportBytes(engine, recordsOf(original)[0].payload.id, 'native')).toString()).toBe(
          original,
        );
      }
    }
  });

  test.each([reverted, fork])('a thread in several files carries its history: %s', async (id) => {
    const original = await addedFixture('paginated');
    const path = join(scratchFolder(), 'export.jsonl');
    writeFileSync(path, await exportBytes(original.engine, id, 'native'));
    const ordinals = recordsOf(readFileSync(path)).map(({ ordinal }) => ordinal);
    expect(ordinals).toEqual([...new Set(ordinals)].sort((left, right) => left - right));

    const copy = await added(path);
    const { head, notices } = await copy.session(id);
    expect(notices).toEqual([]);
    expect(await copy.said(head.id)).toEqual(await original.said((await original.session(id)).head.id));
  });
});

describe('restore', () => {
  test('brings back every file of a deleted thread as it was', async () => {
    const { engine, root, sync, session } = await addedFixture('paginated');
    const before = await session(reverted);
    const paths = filesOf(root, reverted);
    const texts = paths.map((path) => readFileSync(path, 'utf8'));
    for (const path of paths) rmSync(path);
    await sync();
    expect((await session(reverted)).kept).toBe(true);

    expect((await engine.call('sessions.restore', { id: reverted })).paths).toEqual(paths);
    expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(texts);
    expect(await session(reverted)).toEqual(before);
    await expect(engine.call('sessions.restore', { id: reverted })).rejects.toThrow('still has');
  });

  test('gives a fork its own copy of a base that is gone too', async () => {
    const { engine, root, session, steps } = await addedFixture('both-dialects');
    const before = await steps(pointer.id);
    for (const { id } of [basic, pointer]) rmSync(filesOf(root, id)[0]);
    const { paths } = await engine.call('sessions.restore', { id: pointer.id });
    expect(paths).toHaveLength(1);
    expect(readFileSync(paths[0], 'utf8')).not.toContain('history_base');
    expect(await session(pointer.id)).toMatchObject({ kept: false, usage: pointer.own.recorded });
    expect((await steps(pointer.id)).map(({ items }) => items)).toEqual(before.map(({ items }) => items));
    expect((await exportBytes(engine, pointer.id, 'native')).toString()).toBe(readFileSync(paths[0], 'utf8'));
  });
});
