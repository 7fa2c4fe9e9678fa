import { hash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Library } from '#core/library/library.ts';
import type { Source } from '#core/sources/source.ts';
import { EXPORT_FORMATS } from '#shared/model/export-formats.ts';
import { addUsage, NO_TOKENS, USAGE_GROUPINGS } from '#shared/model/usage.ts';
import { filesAt, replaceInStore } from './altered-store.ts';
import { expectRoundTrips, importText } from './bundles.ts';
import { scratchEngine } from './engine.ts';
import { allHits, allRows, exportBytes, libraryContents } from './library-contents.ts';
import { copyFixture, scratchFolder } from './scratch.ts';
import { scratchLibrary } from './scratch-library.ts';

/** Hashes of the files at or under a path, less the side files that any SQLite reader makes. */
function fingerprints(path: string) {
  return Object.fromEntries(
    filesAt(path)
      .filter((file) => !/-(wal|shm)$/.test(file))
      .map((file) => [file, hash('sha256', readFileSync(file))]),
  );
}

/** Changes when, and only when, another connection commits to either of the library's files. */
export async function watchWrites(engine): Promise<() => boolean> {
  const library = new Library((await engine.call('app.info', {})).libraryPath);
  const versions = () =>
    [library.history, library.approvals].map((db) => db.count('PRAGMA data_version')).join();
  const before = versions();
  return () => {
    const wrote = versions() !== before;
    library.close();
    return wrote;
  };
}

/**
 * What every source must do. Each of `fixtures` names a clean store under `fixtures/`, a file or a folder,
 * with at least one session.
 */
export function describeSourceContract(source: Source, { fixtures }: { fixtures: string[] }): void {
  describe.each(fixtures)(`${source.name} contract: %s`, (fixture) => {
    async function added() {
      const path = copyFixture(fixture);
      const before = fingerprints(path);
      const engine = scratchEngine();
      const report = await engine.call('stores.add', { paths: [path] });
      const sessions = await allRows(engine, 'sessions.list', { subagents: true });
      return { path, before, engine, report, sessions };
    }

    test('is detected by this source alone, and read without a problem or a write', async () => {
      const { path, before, report, sessions } = await added();
      expect(report).toMatchObject({ problems: [], unreadable: [], sessions: sessions.length });
      expect(new Set(report.stores.map((store) => store.source))).toEqual(new Set([source.name]));
      expect(sessions.length).toBeGreaterThan(0);
      expect(report.checkpoints).toBe(
        sessions.reduce((count, session) => count + session.checkpointCount, 0),
      );
      expect(fingerprints(path)).toEqual(before);
      for (const store of report.stores) expect(source.watch(store.path)).not.toEqual([]);
    });

    test('a second sync writes nothing, in this process or in a new one', async () => {
      const { engine } = await added();
      const wrote = await watchWrites(engine);
      const { libraryPath } = await engine.call('app.info', {});
      for (const each of [engine, scratchEngine({ libraryPath })]) {
        expect(await each.call('stores.sync', {})).toEqual({ sessions: 0, checkpoints: 0, problems: [] });
      }
      expect(wrote()).toBe(false);
    });

    test('two processes that read it at once give the library that one does', async () => {
      const { path, engine } = await added();
      const libraryPath = scratchLibrary();
      const rivals = [scratchEngine({ libraryPath }), scratchEngine({ libraryPath })];
      await Promise.all(rivals.map((rival) => rival.call('stores.add', { paths: [path] })));
      expect(await libraryContents(rivals[0])).toEqual(await libraryContents(engine));
    });

    test('checkpoints form a tree, and tokens add up', async () => {
      const { engine, sessions } = await added();
      for (const { id, usage } of sessions) {
        const seen = new Set([null]);
        let sum = (await engine.call('sessions.get', { id })).usageOutsideSteps ?? NO_TOKENS;
        for (const checkpoint of await allRows(engine, 'checkpoints.list', { sessionId: id })) {
          expect(seen).toContain(checkpoint.parentId);
          seen.add(checkpoint.id);
          const { doubts, ...counts } = { doubts: undefined, ...(checkpoint.usage ?? NO_TOKENS) };
          expect(Object.values(counts).every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
          expect(counts.reasoning).toBeLessThanOrEqual(counts.output);
          sum = addUsage(sum, { ...counts, doubts });
          await engine.call('checkpoints.context', { id: checkpoint.id });
        }
        expect(sum).toEqual(usage ?? NO_TOKENS);
      }
      const total = sessions.reduce((sum, session) => addUsage(sum, session.usage ?? NO_TOKENS), NO_TOKENS);
      for (const by of USAGE_GROUPINGS) {
        const report = await engine.call('usage.report', { by });
        expect(report.total).toEqual(total);
        expect(report.rows.reduce((sum, row) => addUsage(sum, row.usage), NO_TOKENS)).toEqual(total);
        expect(report.rows.reduce((sum, row) => sum + row.cost, 0)).toBeCloseTo(report.cost ?? 0, 9);
      }
    });

    test('search finds a word of every message, call and result at its checkpoint', async () => {
      const { engine, sessions } = await added();
      const stepsByWord = new Map<string, string[]>();
      for (const session of sessions) {
        for (const { id, preview } of await allRows(engine, 'checkpoints.list', { sessionId: session.id })) {
          const { items } = await engine.call('checkpoints.get', { id });
          const texts = items
            .filter(({ carried }) => !carried)
            .map((item) => (item.kind === 'tool-call' ? item.name : item.text));
          for (const text of items.length > 0 ? texts : [preview]) {
            const word = text?.match(/(?<=^|[\s"])[a-z]{4,}/gi)?.at(-1);
            if (word) stepsByWord.set(word, [...(stepsByWord.get(word) ?? []), id]);
          }
        }
      }
      expect(stepsByWord.size).toBeGreaterThan(0);
      for (const [word, steps] of stepsByWord) {
        const hits = await allHits(engine, { text: word });
        expect(
          hits.map((hit) => hit.checkpointId),
          word,
        ).toEqual(expect.arrayContaining(steps));
        for (const hit of hits) expect(hit.snippet.toLowerCase()).toContain(word.toLowerCase());
      }
      for (const text of ['"', 'a-b', 'foo(', '*', 'NEAR']) await allHits(engine, { text });
    });

    test('history and exports outlive the store', async () => {
      const { path, engine, sessions } = await added();
      const exportAll = () => Promise.all(sessions.map(({ id }) => exportBytes(engine, id, 'native')));
      const checkpoints = async () =>
        (await libraryContents(engine)).sessions.map((session) =>
          session.checkpoints.map(({ items }) => items),
        );
      const [nativeBefore, checkpointsBefore] = [await exportAll(), await checkpoints()];
      expect(nativeBefore.every((bytes) => bytes.length > 0)).toBe(true);

      rmSync(path, { recursive: true });
      expect((await engine.call('stores.sync', {})).problems).not.toEqual([]);
      expect(await checkpoints()).toEqual(checkpointsBefore);
      expect((await exportAll()).map((bytes) => hash('sha256', bytes))).toEqual(
        nativeBefore.map((bytes) => hash('sha256', bytes)),
      );
      for (const { id } of sessions) {
        expect(JSON.parse(await exportBytes(engine, id, 'bundle')).sessions[0].id).toBe(id);
      }
    });

    test('a bundle fits its schema, and is the same in an empty library', { timeout: 120_000 }, async () => {
      await expectRoundTrips((await added()).engine);
    });

    test('a secret is masked in every export, and nothing else changes', { timeout: 120_000 }, async () => {
      const { engine: clean, sessions } = await added();
      const [SECRET, MASKED] = [':Q7Zk@', ':****@'];
      const all = async (format) =>
        (await Promise.all(sessions.map(({ id }) => exportBytes(clean, id, format)))).join();
      const native = await all('native');
      const phrase = Array.from(
        (await all('markdown')).matchAll(/(?=([a-z][\w ]{8}[a-z]))/gi),
        (match) => match[1],
      ).find((each) => each.includes(' ') && native.includes(each));
      const [leaky, masked] = [scratchEngine(), scratchEngine()];
      const path = copyFixture(fixture);
      replaceInStore(path, phrase, `://${SECRET}h`);
      await leaky.call('stores.add', { paths: [path] });
      let leaks = 0;
      for (const session of await allRows(leaky, 'sessions.list', { subagents: true })) {
        for (const format of EXPORT_FORMATS) {
          const plain = (await exportBytes(leaky, session.id, format)).toString('latin1');
          const redacted = await exportBytes(leaky, session.id, format, { redact: true });
          expect(redacted.includes(SECRET)).toBe(false);
          const { secrets } = await leaky.call('exports.preview', { id: session.id, format });
          if (plain.includes(SECRET)) expect(secrets.count).toBeGreaterThan(0);
          if (format === 'bundle') expect((await importText(masked, redacted)).problems).toEqual([]);
          if (format !== 'native') continue;
          const expected = plain.replaceAll(SECRET, MASKED);
          expect(redacted.toString('latin1') === expected).toBe(true);
          expect(redacted.equals(await exportBytes(masked, session.id, format))).toBe(true);
          leaks += Number(plain !== expected);
        }
      }
      expect(leaks).toBeGreaterThan(0);
    });

    test('an id such as ../../x never becomes a path', async () => {
      const { sessions: known } = await added();
      const path = copyFixture(fixture);
      for (const [index, { nativeId }] of known.entries())
        if (nativeId.length > 3)
          replaceInStore(path, nativeId, `../${index}`.padStart(nativeId.length, '../'));
      const engine = scratchEngine();
      await engine.call('stores.add', { paths: [path] });
      const sessions = await allRows(engine, 'sessions.list', { subagents: true });
      const inside = (statSync(path).isFile() ? dirname(path) : path) + sep;
      /** It may be refused, but never for a reason that the file system gave. */
      const written = (attempt: Promise<any>): Promise<string[]> =>
        attempt.then(
          (result) => result.paths ?? [result.path],
          (error) => (expect(error.code).toMatch(/invalid|unsupported|conflict/), []),
        );
      const paths = [];
      for (const { id } of sessions) {
        expect((await engine.call('exports.plan', { id })).fileName).toMatch(
          /^[\p{L}\p{N}-]+\.stepback\.json$/u,
        );
        const point = (await allRows(engine, 'checkpoints.list', { sessionId: id })).findLast(
          (step) => step.forkable,
        );
        for (const nativeId of point ? [undefined, '../../x', '..\\..\\x', '/x', '..'] : [])
          paths.push(...(await written(engine.call('forks.plan', { checkpointId: point.id, nativeId }))));
      }
      for (const file of filesAt(path)) rmSync(file);
      for (const { id } of sessions) paths.push(...(await written(engine.call('sessions.restore', { id }))));
      expect(
        paths.filter((each) => !resolve(each).startsWith(inside) || basename(each).startsWith('.')),
      ).toEqual([]);
    });

    // Forking is an ability. The next test covers the refusal of a source without it.
    if (source.prepareFork)
      test('a fork shows its edited message and result, and is otherwise as a plain one', async () => {
        const { engine, sessions } = await added();
        const [message, text] = ['Edited "prompt" é\n日本 $& 🙂', '{"edited":"result é $1"}'];
        for (const session of sessions) {
          const points = (await allRows(engine, 'checkpoints.list', { sessionId: session.id })).filter(
            ({ forkable }) => forkable,
          );
          for (const { id: checkpointId } of points.slice(-1)) {
            const editable = await engine.call('forks.editable', { checkpointId });
            const edit = [
              ...(editable.message === undefined
                ? []
                : [{ op: 'replace', path: '/message', value: message }]),
              ...(editable.results.length === 0
                ? []
                : [{ op: 'replace', path: '/results/0/text', value: text }]),
            ];
            if (edit.length === 0) {
              await expect(engine.call('forks.create', { checkpointId, edit })).rejects.toThrow(
                'changes nothing',
              );
              continue;
            }
            const shown = async (input) => {
              const { sessionId } = await engine.call('forks.create', { checkpointId, ...input });
              const steps = await allRows(engine, 'checkpoints.list', { sessionId });
              const items = [];
              for (const { id } of steps) {
                const own = (await engine.call('checkpoints.get', { id })).items.filter(
                  ({ kind }) => kind !== 'event',
                );
                const seen = [...own, ...(await allRows(engine, 'checkpoints.context', { id }))];
                items.push(seen.map((item) => item.text ?? item.name));
              }
              const last = steps.findLast(({ forkable }) => forkable);
              return { items, editable: await engine.call('forks.editable', { checkpointId: last.id }) };
            };
            const [plain, edited] = [await shown({}), await shown({ edit })];
            const where = `${session.nativeId} at ${checkpointId}`;
            expect(
              edited.items.map(({ length }) => length),
              where,
            ).toEqual(plain.items.map(({ length }) => length));
            const before = plain.items.flat();
            const differing = new Set(edited.items.flat().filter((each, index) => each !== before[index]));
            const values = edit.map(({ value }) => value);
            // A message that is only a step's input is not in its context yet.
            const isInput = !before.includes(editable.message) && !differing.has(message);
            expect(differing, where).toEqual(
              new Set(values.filter((value) => !isInput || value !== message)),
            );
            expect(edited.editable.message, where).toBe(editable.message === undefined ? undefined : message);
            expect(edited.editable.state, where).toEqual(plain.editable.state);
            expect(await engine.call('forks.editable', { checkpointId }), where).toEqual(editable);
          }
        }
      });

    test('an imported run forks into the chosen folder, with the same steps and none of its own paths', async () => {
      const { engine: origin, sessions } = await added();
      const [home, folder] = [scratchFolder(), scratchFolder()];
      const engine = scratchEngine({ machine: { home, platform: process.platform, env: {} } });
      for (const { id } of sessions) await importText(engine, await exportBytes(origin, id, 'bundle'));
      const { total } = await engine.call('usage.report', {});
      for (const { id: sessionId } of sessions) {
        const points = (await allRows(engine, 'checkpoints.list', { sessionId })).filter(
          ({ forkable }) => forkable,
        );
        for (const { id: checkpointId } of points.slice(-1)) {
          await expect(engine.call('forks.create', { checkpointId })).rejects.toThrow('needs a folder');
          const fork = await engine.call('forks.create', { checkpointId, folder }).catch((error) => {
            expect(error.message).toContain('If you trust the run');
          });
          if (!fork) continue;
          expect(
            [home, folder].some((root) => fork.path.startsWith(root + sep)),
            fork.path,
          ).toBe(true);
          const forked = await engine.call('sessions.get', { id: fork.sessionId });
          expect(forked).toMatchObject({
            parentId: sessionId,
            parentCheckpointId: checkpointId,
            imported: null,
          });
          expect([folder, null]).toContain(forked.project);
          const editable = async (each) => {
            const steps = await allRows(each.engine, 'checkpoints.list', { sessionId: each.sessionId });
            const { message, results } = await each.engine.call('forks.editable', {
              checkpointId: steps.findLast(({ forkable }) => forkable).id,
            });
            return [message, results.map(({ callId }) => callId)];
          };
          const plain = await origin.call('forks.create', { checkpointId });
          expect(await editable({ engine, ...fork })).toEqual(await editable({ engine: origin, ...plain }));
        }
      }
      expect((await engine.call('usage.report', {})).total).toEqual(total);
    });

    test('a fork is a new session with lineage, no tokens and no answer, and leaves its parent as it was', async () => {
      const { engine, sessions } = await added();
      const { total } = await engine.call('usage.report', {});
      for (const session of sessions) {
        const bundle = async () => (await exportBytes(engine, session.id, 'bundle')).toString();
        const checkpoints = await allRows(engine, 'checkpoints.list', { sessionId: session.id });
        const refused = checkpoints.find((checkpoint) => !checkpoint.forkable);
        if (refused)
          await expect(engine.call('forks.create', { checkpointId: refused.id })).rejects.toThrow(/\w/);
        const point = checkpoints.findLast((checkpoint) => checkpoint.forkable);
        if (!point) continue;

        const before = await bundle();
        const plan = await engine.call('forks.plan', { checkpointId: point.id });
        const fork = await engine.call('forks.create', {
          checkpointId: point.id,
          nativeId: plan.nativeId ?? undefined,
        });
        expect(fork.nativeId).toBe(plan.nativeId ?? fork.nativeId);
        expect(fork.resume).not.toBe('');
        expect(existsSync(fork.path)).toBe(true);
        const forked = await engine.call('sessions.get', { id: fork.sessionId });
        expect(forked).toMatchObject({
          parentId: session.id,
          relation: 'fork',
          parentCheckpointId: point.id,
        });
        expect(forked.usage ?? NO_TOKENS).toEqual(NO_TOKENS);
        const approvals = await allRows(engine, 'approvals.list', { sessionId: fork.sessionId });
        expect(approvals.filter((approval) => approval.state !== 'pending')).toEqual([]);
        expect(await bundle()).toBe(before);
      }
      expect((await engine.call('usage.report', {})).total).toEqual(total);
    });
  });
}
