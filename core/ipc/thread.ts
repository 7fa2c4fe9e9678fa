import { parentPort, Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { rootCodeOf } from '#core/io/file-errors.ts';
import type { ApiEvent } from '#shared/api.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';

/** What `worker.ts` is started with. */
export interface ThreadSetting {
  role: 'sync' | 'write' | 'query';
  libraryPath: string;
}

const HEAP_LIMITS = {
  // The default is several times as much, and an import fills all of it in each thread without being faster.
  maxYoungGenerationSizeMb: 16,
  // Under 2 GB, V8 lets a heap grow to twice what is in use between collections. Above, it allows four times.
  maxOldGenerationSizeMb: 2000,
};

type Methods<Api> = { [Name in keyof Api]: (...args: never[]) => Promise<unknown> };
interface Parent {
  emit(event: ApiEvent): void;
}
/** A copied error loses its code, by which the caller knows whether to try again. */
type Failure = [message: string, code: string];

function errorOf([message, code]: Failure): StepbackError {
  return new StepbackError('failed', message, { cause: Object.assign(new Error(message), { code }) });
}

/** Calls the methods of an object in another thread. It starts with the first call, and again after a crash. */
export class Thread<Api extends Methods<Api>> {
  readonly #start: () => { worker: Worker; rpc: BirpcReturn<Api, Parent> };
  #running: { worker: Worker; rpc: BirpcReturn<Api, Parent> } | null = null;

  constructor(url: URL | string, setting: ThreadSetting, emit: Parent['emit'] = () => {}) {
    this.#start = () => {
      const worker = new Worker(new URL(url), {
        workerData: setting,
        resourceLimits: HEAP_LIMITS,
      });
      const rpc = createBirpc<Api, Parent>(
        { emit },
        {
          post: (message) => worker.postMessage(message),
          on: (receive) => void worker.on('message', receive),
          deserialize: (message) => (message.e ? { ...message, e: errorOf(message.e) } : message),
          timeout: -1,
        },
      );
      const work = setting.role === 'query' ? 'The work' : 'Reading stores';
      let cause = 'it exited';
      worker
        .on('error', (error) => (cause = messageOf(error)))
        .on('exit', () => {
          this.#running = null;
          rpc.$close(new StepbackError('failed', `${work} stopped: ${cause}`));
        });
      return { worker, rpc };
    };
  }

  get isRunning(): boolean {
    return this.#running !== null;
  }

  call<Name extends keyof Api & string>(method: Name, ...args: Parameters<Api[Name]>): ReturnType<Api[Name]> {
    return (this.#running ??= this.#start()).rpc.$callRaw({ method, args }) as ReturnType<Api[Name]>;
  }

  /** Has the other end close what it holds, and ends the thread. */
  async close(): Promise<void> {
    const running = this.#running;
    await running?.rpc.$callRaw({ method: 'close', args: [] }).finally(() => running.worker.terminate());
  }
}

/** The other end of a `Thread`. `open` is given the function that tells that end of an event. */
export function serveCalls<Api extends Methods<Api> & { close(): Promise<void> }>(
  open: (emit: Parent['emit']) => Api,
): void {
  const api = open((event) => void rpc.$callEvent('emit', event));
  const rpc: BirpcReturn<Parent, Api> = createBirpc<Parent, Api>(api, {
    post: (message) => parentPort?.postMessage(message),
    on: (receive) => void parentPort?.on('message', receive),
    serialize: (message) =>
      message.e
        ? { ...message, e: [messageOf(message.e), rootCodeOf(message.e)] satisfies Failure }
        : message,
  });
}
