import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { STEPBACK } from './measure.ts';

const REPORT_CPU = `data:text/javascript,${encodeURIComponent(`
  process.on('message', () => process.send(process.cpuUsage()));
  process.channel?.unref();`)}`;

export interface Gate {
  id: string;
  /** When it printed an approval. */
  released: Promise<number>;
  cpuMs(): Promise<number>;
}

function idPrintedBy(child: ChildProcess): Promise<string> {
  let notes = '';
  return new Promise((resolve, reject) => {
    child.stderr?.on('data', (chunk) => {
      const [, id] = /stepback approve (\S+)\n/.exec((notes += chunk)) ?? [];
      if (id) resolve(id);
    });
    child.on('exit', () => reject(new Error(`The gate ended before it asked:\n${notes}`)));
  });
}

/** Starts a real `stepback gate`, and returns once it waits. It ends with this process. */
export async function startGate(env: Record<string, string>, command: string): Promise<Gate> {
  const child = fork(STEPBACK, ['gate', '--lifeline'], {
    env,
    execArgv: ['--import', REPORT_CPU],
    silent: true,
  });
  child.stdin?.write(`${JSON.stringify({ session: 'bench', name: 'shell', arguments: { command } })}\n`);
  const released = new Promise<number>((resolve, reject) =>
    child.stdout?.once('data', (answer) =>
      String(answer).includes('"approve"') ? resolve(Date.now()) : reject(new Error(String(answer))),
    ),
  );
  return {
    id: await idPrintedBy(child),
    released,
    async cpuMs() {
      child.send('report');
      const [{ user, system }] = (await once(child, 'message')) as [NodeJS.CpuUsage];
      return (user + system) / 1000;
    },
  };
}
