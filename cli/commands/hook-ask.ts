import { existsSync } from 'node:fs';
import { hasViewer } from '#core/features/approvals/direct/viewers.ts';
import { parseJsonBytes } from '#core/io/json-file.ts';
import { isAlive, onStopSignal } from '#core/ipc/processes.ts';
import { Library } from '#core/library/library.ts';
import { HOOKS } from '#core/sources/hooks.ts';
import type { Json } from '#shared/json.ts';
import { printJsonLine } from '../output.ts';

/** An agent that is killed sends no signal, and has already closed our input. Only our parent's id tells. */
const PARENT_CHECK_MS = 2000;

function untilAgentLeaves(): AbortSignal {
  const left = new AbortController();
  onStopSignal(() => left.abort());
  const parent = process.ppid;
  // Windows gives an orphan no new parent.
  setInterval(() => (process.ppid !== parent || !isAlive(parent)) && left.abort(), PARENT_CHECK_MS).unref();
  return left.signal;
}

function send(reply: Json): Promise<void> {
  return new Promise((resolve, reject) =>
    printJsonLine(reply, (error) => (error ? reject(error) : resolve())),
  );
}

/** Takes a request to the inbox, if anybody is there, and gives the agent the decision. */
export async function answer(source: string, libraryPath: string, bytes: Buffer): Promise<void> {
  if (!existsSync(libraryPath)) return;
  const signal = untilAgentLeaves();
  const library = new Library(libraryPath);
  try {
    if (!(await hasViewer(library))) return;
    const [hook, { runHook }] = await Promise.all([
      HOOKS.get(source)?.(),
      import('#core/features/approvals/hooks/run.ts'),
    ]);
    if (!hook) throw new Error(`There is no hook for "${source}".`);
    await runHook(library, { source, hook, input: parseJsonBytes(bytes), signal, send });
  } finally {
    library.close();
  }
}
