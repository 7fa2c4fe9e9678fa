import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RUNS, sessionFiles } from '#testing/codetether.ts';
import { addStore, readExactJson } from '#testing/folder-store.ts';
import { exportBytes } from '#testing/library-contents.ts';
import { copyFixture } from '#testing/scratch.ts';

const { finished, failed, checkpointed } = RUNS;
const UNUSUAL = '"zeta":18446744073709551615,"9":1.50,';

/** Adds keys that a parse and a stringify would not give back. Gives the file's new text. */
function makeUnusual(path: string, after: string): string {
  writeFileSync(path, readFileSync(path, 'utf8').replace(after, after + UNUSUAL));
  expect(readFileSync(path, 'utf8')).toContain(UNUSUAL);
  return readFileSync(path, 'utf8');
}

describe('a native export', () => {
  test('of a RunCheckpoint or a session is its file, byte for byte', async () => {
    const data = copyFixture('codetether/runs');
    const checkpoint = makeUnusual(join(data, 'sessions', `${checkpointed}.checkpoint.json`), '{');
    const session = makeUnusual(join(data, 'sessions', `${checkpointed}.json`), '{');
    const { engine, steps } = await addStore(data);
    expect(String(await exportBytes(engine, (await steps(checkpointed)).at(-1).id, 'native'))).toBe(
      checkpoint,
    );
    expect(String(await exportBytes(engine, checkpointed, 'native'))).toBe(session);
  });

  test('of a RunCheckpoint with no file of its own is its text in the session', async () => {
    const path = join(copyFixture('codetether/runs'), 'sessions', `${checkpointed}.json`);
    const session = makeUnusual(path, '"run_checkpoint":{');
    const { engine, steps } = await addStore(path);
    const exported = await exportBytes(engine, (await steps(checkpointed)).at(-1).id, 'native');
    expect(session).toContain(`"run_checkpoint":${exported}},"agent"`);
  });

  test('of a run that was never saved is its thread log', async () => {
    const data = copyFixture('codetether/runs');
    const { engine } = await addStore(data);
    expect(await exportBytes(engine, failed, 'native')).toEqual(
      readFileSync(join(data, 'threads', `${failed}.jsonl`)),
    );
  });
});

describe('a fork', () => {
  test('is a new session with the exact messages up to the step', async () => {
    const data = copyFixture('codetether/runs');
    const path = join(data, 'sessions', `${checkpointed}.json`);
    makeUnusual(path, '"messages":[{');
    const { engine, steps, session } = await addStore(data);
    const timeline = await steps(checkpointed);
    for (const [step, count] of [
      [timeline[1], 3],
      [timeline.at(-1), 5],
    ]) {
      const fork = await engine.call('forks.create', { checkpointId: step.id });
      expect(fork.path).toBe(join(data, 'sessions', `${fork.nativeId}.json`));
      expect(fork.resume).toContain(`codetether run --session ${fork.nativeId} `);
      expect(readFileSync(fork.path, 'utf8')).toContain(UNUSUAL);
      const written = readExactJson(fork.path);
      expect(written.messages).toEqual(readExactJson(path).messages.slice(0, count));
      expect(written).toMatchObject({
        id: fork.nativeId,
        metadata: { run_checkpoint: null, provenance: null },
      });
      expect(written).not.toHaveProperty('pages');
      expect((await session(fork.sessionId)).notices).toEqual([]);
    }
  });

  test('does not carry the id that would let it use an approval', async () => {
    const data = copyFixture('codetether/approvals');
    const [{ session }] = sessionFiles(data, 'Approved and retried');
    const { approval_id: id } = JSON.parse(session.messages[5].content[0].arguments);
    const { engine, steps } = await addStore(data);
    const fork = await engine.call('forks.create', { checkpointId: (await steps(session.id)).at(-1).id });
    expect(readExactJson(fork.path).messages).toHaveLength(session.messages.length);
    expect(readFileSync(fork.path, 'utf8')).not.toContain(id);
  });

  test('of a lone file goes beside it, and its command copies it into a data folder', async () => {
    const path = join(copyFixture('codetether/runs'), 'sessions', `${finished}.json`);
    const lone = join(dirname(dirname(path)), 'run.json');
    writeFileSync(lone, readFileSync(path));
    const { engine, steps } = await addStore(lone);
    const fork = await engine.call('forks.create', { checkpointId: (await steps(finished))[1].id });
    expect(dirname(fork.path)).toBe(dirname(lone));
    expect(fork.resume).toContain(
      `/tmp/notes/.codetether-agent/sessions/${fork.nativeId}.json) && cd /tmp/notes`,
    );
  });

  test.each([
    ['runs', '../escape', 'session id'],
    ['runs', checkpointed, 'already exists'],
    ['sqlite', checkpointed, 'already has a session'],
  ])('in %s is refused the id %s', async (fixture, nativeId, cause) => {
    const { engine, steps } = await addStore(copyFixture(`codetether/${fixture}`));
    const checkpointId = (await steps(finished))[1].id;
    await expect(engine.call('forks.create', { checkpointId, nativeId })).rejects.toThrow(cause);
  });
});

test('a deleted session is kept, and restored as it was', async () => {
  const data = copyFixture('codetether/runs');
  const path = join(data, 'sessions', `${finished}.json`);
  const original = readFileSync(path);
  const { engine, sync, session } = await addStore(data);
  rmSync(path);
  await sync();
  expect((await session(finished)).kept).toBe(true);
  await engine.call('sessions.restore', { id: finished });
  expect(readFileSync(path)).toEqual(original);
  expect((await session(finished)).kept).toBe(false);
});
