import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { langgraphPackages, ourLanggraph, pythonPackages, requirementsIn } from '../../support/peers.ts';

const SQLITE_PEER = join(import.meta.dirname, '..', 'langgraph');

/** The command that runs a copy of a file where it finds the Postgres saver, beside our own releases of the rest. */
export async function withJsSaver(file: string, name: string): Promise<string[]> {
  const saver = '@langchain/langgraph-checkpoint-postgres@1.2.0';
  const installed = await langgraphPackages('langgraph-postgres-js', [...ourLanggraph(), saver]);
  copyFileSync(file, join(installed, name));
  return [process.execPath, join(installed, name)];
}

export async function pythonAgent(): Promise<string[]> {
  const usual = requirementsIn(join(SQLITE_PEER, 'requirements.txt'));
  const packages = [...usual, 'langgraph-checkpoint-postgres==3.3.0', 'psycopg[binary]==3.2.9'];
  return [await pythonPackages('langgraph-postgres-python', packages), join(SQLITE_PEER, 'agent.py')];
}
