import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createWorkspace } from '#agent/demo/workspace.ts';
import { hasViewer } from '#core/features/approvals/direct/viewers.ts';
import { ownCommand, type EngineContext } from '#core/features/context.ts';
import { lockSession } from '#core/features/resume/session-lock.ts';
import { adoptFolder } from '#core/features/snapshots/switch.ts';
import { realPath } from '#core/io/real-path.ts';
import { sessionIdOf } from '#core/library/ids.ts';
import type { Library } from '#core/library/library.ts';
import { companionPath } from '#core/library/location.ts';
import { requireSession } from '#core/library/read/lookup.ts';
import { withCatalog } from '#core/library/snapshots/catalog.ts';
import { choiceFor, choose } from '#core/library/snapshots/workspaces.ts';
import { DEMO_FOLDER, registerStore } from '#core/library/stores.ts';
import { stepback } from '#core/sources/stepback/index.ts';
import { journalPath, openJournal } from '#core/sources/stepback/journal.ts';
import { syncStores } from '#core/sync/add-stores.ts';
import type { Handlers } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { DemoRun } from '#shared/model/installation.ts';

const TITLE = 'Demo: fix the cart total';

/** All demo runs are one project for snapshots. */
export function demoFolder(library: Library): string {
  return realPath(join(companionPath(library.path, 'examples'), DEMO_FOLDER));
}

/** Without git, or once the user has turned them off, the demo runs without snapshots. */
async function beginRun(library: Library, folder: string, run: string): Promise<void> {
  const journal = journalPath(folder, run);
  const cwd = join(folder, basename(journal, '.jsonl'), 'cart');
  createWorkspace(cwd);
  openJournal(journal, { run, title: TITLE, cwd, demo: true });
  withCatalog(library, (catalog) => choose(catalog, folder, choiceFor(catalog, folder) ?? true));
  await adoptFolder(library, cwd, { root: folder, project: folder }).catch(() => {});
}

/** It lives among the examples, so it is marked, counted apart and removed with them. */
async function prepare(
  context: EngineContext,
  run = `demo-${randomBytes(3).toString('hex')}`,
): Promise<DemoRun> {
  const { library } = context;
  const folder = demoFolder(library);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!existsSync(journalPath(folder, run))) await beginRun(library, folder, run);
  await Promise.all([
    syncStores(context, [registerStore(library, stepback, folder, true)]),
    context.storesChanged(),
  ]);
  const { id, cwd, relation, imported } = requireSession(
    library,
    sessionIdOf(stepback.name, { nativeId: run }),
  );
  if (imported || !cwd || !existsSync(cwd))
    throw new StepbackError('not-found', `The folder of the demo run "${run}" has gone. Start a new demo.`);
  return {
    sessionId: id,
    run,
    folder,
    cwd,
    isFork: relation === 'fork',
    attended: await hasViewer(library),
  };
}

export function demoHandlers(context: EngineContext): Handlers<'demo.prepare' | 'demo.start'> {
  return {
    'demo.prepare': ({ run }) => prepare(context, run),

    'demo.start': async ({ run }) => {
      const { executable, script } = ownCommand(context);
      const demo = await prepare(context, run);
      const args = [script, `--library=${context.library.path}`, 'demo', `--run=${demo.run}`, '--lifeline'];
      const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
      const release = lockSession(context.library.path, demo.sessionId);
      const child = spawn(executable, args, {
        env,
        stdio: ['pipe', 'ignore', 'inherit'],
        windowsHide: true,
      });
      child.once('close', release);
      context.closing.addEventListener('abort', () => child.kill());
      await once(child, 'spawn');
      return demo;
    },
  };
}
