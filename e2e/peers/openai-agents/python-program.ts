import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test as base } from '../../support/fixtures.ts';
import { pythonPackages } from '../../support/peers.ts';

/** Each with the schema version that it writes, and a release of `openai` of its time. */
export const RELEASES = {
  '0.8.0': { minor: 0, openai: '2.9.0' },
  '0.12.5': { minor: 6, openai: '2.26.0' },
  '0.19.4': { minor: 13, openai: '2.45.0' },
  '0.20.0': { minor: 15, openai: '2.45.0' },
  '0.22.3': { minor: 17, openai: '3.0.0' },
  '0.23.1': { minor: 18, openai: '3.0.0' },
  '0.30.0': { minor: 26, openai: '3.76.1' },
};
export const NEWEST = '0.30.0';

/** Arguments may be given as the exact text that the model wrote. */
export const call = (id: string, name: string, args: object | string = {}) => ({
  type: 'function_call',
  call_id: id,
  name,
  arguments: typeof args === 'string' ? args : JSON.stringify(args),
});

/** `agent.py`, which also says what the options are. Each reply of a script is one response's output. */
function programOn({ child, output }, options: object, afterSave: () => Promise<unknown>) {
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let serial = 0;
  async function work(job: object) {
    child.stdin.write(`${JSON.stringify({ script: [], serial, ...options, ...job })}\n`);
    const { value } = await answers.next();
    const answer = value ? JSON.parse(value) : { error: output() };
    if (answer.error) throw new Error(answer.error);
    serial = answer.serial;
    if (!('prompt' in job)) await afterSave();
    return answer;
  }
  return {
    start: (path: string, script: object[][], more?: object) =>
      work({ path, script, prompt: 'Tell Dana.', ...more }),
    resume: (path: string, script: object[][] = []) => work({ path, script }),
    runSnippet: (snippet: string) => work({ path: '', snippet }),
    /** With the SDK's own methods, and without going on. */
    decide: (path: string, ...decide: [method: 'approve' | 'reject', options: object][]) =>
      work({ path, decide }),
  };
}

export const test = base.extend<{
  python: (release?: string, options?: object) => Promise<ReturnType<typeof programOn>>;
  path: string;
}>({
  python: async ({ start, cli }, provide, testInfo) => {
    testInfo.setTimeout(15 * 60_000);
    await provide(async (release = NEWEST, options = {}) => {
      const packages = [`openai-agents==${release}`, `openai==${RELEASES[release].openai}`];
      const python = await pythonPackages(`openai-agents-python-${release}`, packages, {
        old: release !== NEWEST,
      });
      const env = { OPENAI_AGENTS_DISABLE_TRACING: '1' };
      return programOn(start(python, [join(import.meta.dirname, 'agent.py')], { env }), options, () =>
        cli('sync'),
      );
    });
  },
  path: ({ scratch }, provide) => provide(join(scratch.folder, 'run.json')),
});
