import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { encodeFrame, framesOf } from '#core/sources/mobius/gateway/connection.ts';
import { forkWithEdit } from '../../support/edits.ts';
import { test as base, expect } from '../../support/fixtures.ts';
import * as screen from '../../support/screens.ts';
import { Gateway, VERSIONS, type Version } from './gateway.ts';
import { peerProgram } from './program.ts';
import { startModel, type Script } from './scripted-model.ts';
import { APPEND_A_LINE, SHORT_COMPACTION, shortRun, shortRunScript } from './short-run.ts';

/** Calls the tool once for each message that asks for it. */
const appendOnRequest: Script = (conversation) =>
  JSON.stringify(JSON.parse(conversation).at(-1)).includes('Add a line.')
    ? { calls: [APPEND_A_LINE] }
    : { text: 'Done.' };

const test = base.extend<{ serve: (version: Version, script?: Script) => Promise<any> }>({
  serve: async ({ scratch }, provide) => {
    const stops = [];
    await provide(async (version, script = appendOnRequest) => {
      const [program, model] = [await peerProgram(version), await startModel(script)];
      const state = join(scratch.home, '.mobius', 'gateway');
      const options = { version, program, state, env: scratch.env, compaction: SHORT_COMPACTION };
      const gateway = new Gateway({ ...options, modelUrl: model.url });
      stops.push(() => gateway.stop('SIGKILL'), model.close);
      await gateway.start();
      const log = join(scratch.folder, 'log.txt');
      writeFileSync(log, 'start\n');
      const runs = () => readFileSync(log, 'utf8').split('ran').length - 1;
      return { gateway, program, model, state, runs };
    });
    for (const stop of stops) await stop();
  },
});

/** A new chat that has paused on the tool, in a store that the command line has added. */
async function pausedChat({ gateway, state }, { cli, scratch }) {
  const session = await gateway.createSession(scratch.folder);
  await gateway.say(session, 'Add a line.');
  await gateway.untilAsked(session);
  await cli('add', state);
  const [approval] = await cli('pending');
  return { session, approval };
}

for (const version of VERSIONS) {
  test.describe(`mobius ${version}`, () => {
    test('a click in the window runs the tool once; a rejection or an abort does not', async ({
      serve,
      launch,
      scratch,
    }) => {
      const { gateway, model, state, runs } = await serve(version);
      const session = await gateway.createSession(scratch.folder);
      const { window, call } = await launch();
      expect(await call('stores.discover')).toMatchObject([{ source: 'mobius', path: state }]);
      await screen.addStore(window, state);
      await screen.pairStore(window, { code: await gateway.pairingCode() });

      let turns = 0;
      async function turn(click) {
        const before = runs();
        await gateway.say(session, 'Add a line.');
        const card = await screen.openApproval(window, 'apply_patch');
        expect(runs()).toBe(before);
        await click(card);
        await screen.expectState(card, 'applied');
        await gateway.untilTurnsEnded(session, ++turns);
        return runs() - before;
      }
      expect(await turn(screen.approve)).toBe(1);
      expect(await turn((card) => screen.reject(card, 'One is enough.'))).toBe(0);
      expect(JSON.stringify(model.requests.at(-1))).toContain('tool denied: One is enough.');
      expect(await turn(screen.abort)).toBe(0);
      expect(gateway.checkpoint(session).execution_stats.aborted_run_count).toBe(1);
      expect(await turn(screen.approveForSession)).toBe(1);

      // The same call now runs without a question.
      await gateway.say(session, 'Add a line.');
      await gateway.untilTurnsEnded(session, ++turns);
      expect(runs()).toBe(3);
    });

    test('with the gateway down a decision fails, and works once it is back', async ({
      serve,
      cli,
      scratch,
    }) => {
      const peer = await serve(version);
      const { gateway, state, runs } = peer;
      const { session, approval } = await pausedChat(peer, { cli, scratch });
      const paired = await cli.run(['pair', state], { input: `${await gateway.pairingCode()}\n` });
      expect(paired).toMatchObject({ code: 0, stdout: expect.stringContaining('is paired') });

      await gateway.stop('SIGKILL');
      const { code, stdout, stderr } = await cli.run(['approve', approval.id]);
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('No mobius gateway is listening')]);
      await gateway.start();
      expect(runs()).toBe(0);
      expect(await cli('approve', approval.id)).toMatchObject({ state: 'applied' });
      await gateway.untilTurnsEnded(session, 1);
      expect(runs()).toBe(1);
    });

    test('an approval that another client beat to it is not called applied', async ({
      serve,
      cli,
      scratch,
    }) => {
      const peer = await serve(version);
      const { gateway, state, runs } = peer;
      const { session, approval } = await pausedChat(peer, { cli, scratch });
      // It holds our decision back until the terminal has given its own.
      const relay = createServer(async (ours) => {
        const theirs = connect(gateway.port, '127.0.0.1').on('error', () => ours.destroy());
        theirs.pipe(ours).on('error', () => theirs.destroy());
        try {
          for await (const frame of framesOf(ours)) {
            if (frame.type === 'submit') await gateway.answer(session, 'approved');
            theirs.write(encodeFrame(frame));
          }
        } catch {
          ours.destroy();
        }
        theirs.destroy();
      });
      await once(relay.listen(0, '127.0.0.1').unref(), 'listening');
      const address = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
      await cli('pair', state, '--set', `address=${address}`, '--set', `code=${await gateway.pairingCode()}`);

      const { code, stderr } = await cli.run(['approve', approval.id]);
      relay.close();
      expect([code, stderr]).toEqual([1, expect.stringContaining('another client answered first')]);
      expect(runs()).toBe(1);
    });

    test('a run that is followed live has the steps and tokens of one read afterwards', async ({
      serve,
      launch,
      cli,
      scratch,
    }) => {
      const { gateway, state } = await serve(version, shortRunScript(version));
      const app = await launch();
      await app.call('stores.add', { paths: [state] });
      const { session } = await shortRun(gateway, scratch.folder);
      await expect(screen.sessionRows(app.window).filter({ hasText: 'Keep the log' })).toBeVisible();

      const later = ['--library', join(scratch.home, 'later.sqlite')];
      await cli(...later, 'add', state);
      const view = async (...library) => ({
        steps: (await cli(...library, 'checkpoints', session))
          .filter(({ kind }) => kind !== 'state')
          .map(({ nativeId, kind, usage, durationMs, forkable }) => ({
            nativeId,
            kind,
            usage,
            durationMs,
            forkable,
          })),
        usage: (await cli(...library, 'usage')).total,
      });
      expect(await view()).toEqual(await view(...later));
    });

    test('the model is sent an edited prompt and result', async ({ serve, cli, scratch }) => {
      const { gateway, model, state } = await serve(version, shortRunScript(version));
      const { session } = await shortRun(gateway, scratch.folder);
      await cli('add', state);
      const values = { '/message': 'Read the diary.', '/results/0/text': 'Dear diary' };
      const fork = await forkWithEdit(cli, (await cli('checkpoints', session))[3].id, values);
      await gateway.say(fork.nativeId, 'Say it in French.');
      await gateway.untilTurnsEnded(fork.nativeId, 1);
      expect(JSON.stringify(model.requests.at(-1).input)).toMatch(/Read the diary\..*Dear diary/);
    });

    test('mobius loads our exports, and its running gateway continues our forks', async ({
      serve,
      cli,
      run,
      scratch,
    }) => {
      const { gateway, program, model, state } = await serve(version, shortRunScript(version));
      const { session } = await shortRun(gateway, scratch.folder);
      await cli('add', state);
      const load = (database, id) => run(program, ['load', database, id]);
      const parent = await load(gateway.database, session);
      const steps = await cli('checkpoints', session);

      const exported = async (step, name) => {
        await cli('export', step.id, '--format', 'native', '-o', `${name}.json`);
        await run(program, ['save', `${name}.sqlite3`, `${name}.json`]);
        const text = readFileSync(join(scratch.folder, `${name}.json`), 'utf8');
        expect(await load(`${name}.sqlite3`, session)).toBe(text);
        return text;
      };
      expect(await exported(steps.at(-1), 'stored')).toBe(parent);
      expect(await exported(steps[3], 'rebuilt')).toContain('It says start.');

      // One fork at the first answer, and one beyond the compaction.
      for (const step of [steps[3], steps.at(-2)]) {
        const fork = await cli('fork', step.id);
        const { sessions } = await gateway.request({ type: 'list_sessions' }, 'sessions');
        expect(JSON.stringify(sessions)).toContain(fork.nativeId);
        await gateway.say(fork.nativeId, 'Say it in French.');
        await gateway.untilTurnsEnded(fork.nativeId, 1);
        expect(await load(gateway.database, fork.nativeId)).toContain('Il dit « start ».');
        const seen = JSON.stringify(model.requests.at(-1).input);
        expect([seen.includes('It says start.'), seen.includes('Add a line.')]).toEqual([
          true,
          step !== steps[3],
        ]);
      }
      expect(await load(gateway.database, session)).toBe(parent);

      const library = ['--library', join(scratch.home, 'files.sqlite')];
      await cli(...library, 'add', 'stored.json');
      const fork = await cli(...library, 'fork', (await cli(...library, 'checkpoints', session))[0].id);
      await run(program, ['save', 'fork.sqlite3', fork.path]);
      expect(await load('fork.sqlite3', fork.nativeId)).toBe(readFileSync(fork.path, 'utf8'));
    });
  });
}
