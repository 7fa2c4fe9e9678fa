import { FINISH_TIMEOUT_MS } from '#core/host/finishing.ts';
import { errorReply } from '#core/host/reply.ts';
import type { ApiEvent, EngineMethod } from '#shared/api.ts';
import type { Effect } from '#shared/api/method.ts';
import { StepbackError } from '#shared/errors.ts';
import type { FromEngine, ToEngine } from './engine-messages.ts';

/** The part of Electron's `UtilityProcess` that is used here. */
export interface EngineProcess {
  postMessage(message: ToEngine): void;
  on(event: 'message', listener: (message: FromEngine) => void): unknown;
  on(event: 'exit', listener: (code: number) => void): unknown;
  kill(): unknown;
}

/** One for each death in a row. After the last, the engine is started only by a call. */
const RESTART_DELAYS_MS = [100, 500, 2000, 5000];
/** After an engine has lived this long, deaths are counted from zero. It is also the pause after giving up. */
const SETTLED_MS = 30_000;
const CLOSE_TIMEOUT_MS = 3000;

const INTERRUPTED =
  'The engine stopped before it answered, and is being restarted. Check whether the change was made, then try again.';

function failure(message: string): string {
  return errorReply(new StepbackError('failed', message));
}

/** Keeps one engine process alive from the first call on, and carries calls to it. */
export class EngineSupervisor {
  readonly #fork: () => EngineProcess;
  readonly #emit: (event: string) => void;
  readonly #keepsStopping: string;
  readonly #waiting = new Map<number, { resolve(reply: string): void; effect?: Effect }>();
  /** Calls made while there is no process. They have not begun, so they can wait for the next. */
  #unsent: ToEngine[] = [];
  #process: EngineProcess | null = null;
  #restartTimer: NodeJS.Timeout | undefined;
  #onClosed: (() => void) | null = null;
  #lastId = 0;
  #deaths = 0;
  /** Long ago at first, so that the first call starts the engine. */
  #gaveUpAt: number | null = -Infinity;

  /** `emit` gets the text of each `ApiEvent`. `command` is what the user types for `stepback`. */
  constructor(fork: () => EngineProcess, emit: (event: string) => void, command: string) {
    this.#fork = fork;
    this.#emit = emit;
    this.#keepsStopping = `The engine keeps stopping. Try again in half a minute, or see the cause in a terminal: ${command} sync`;
  }

  get isRunning(): boolean {
    return this.#process !== null;
  }

  /** Gives the text of a `Reply`, and never rejects. `effect` is passed in because the API's table is slow to load. */
  async call(method: EngineMethod, input: string, signal?: AbortSignal, effect?: Effect): Promise<string> {
    if (this.#onClosed) return failure('Stepback is closing.');
    if (this.#gaveUpAt !== null) {
      if (Date.now() - this.#gaveUpAt < SETTLED_MS) return failure(this.#keepsStopping);
      this.#start();
    }
    const id = ++this.#lastId;
    const cancel = (): void => this.#send({ type: 'cancel', id });
    return new Promise((resolve) => {
      this.#waiting.set(id, { resolve, effect });
      this.#send({ type: 'call', id, method, input });
      if (signal?.aborted) cancel();
      else signal?.addEventListener('abort', cancel);
    });
  }

  /** Lets the engine finish writing files and close the library, and ends it if that takes too long. */
  close(): Promise<void> {
    clearTimeout(this.#restartTimer);
    const isWriting = this.#waiting.values().some(({ effect }) => effect === 'writes-outside');
    return new Promise((resolve) => {
      this.#onClosed = resolve;
      if (!this.#process) return resolve();
      this.#process.postMessage({ type: 'close' });
      setTimeout(
        () => {
          this.#process?.kill();
          resolve();
        },
        CLOSE_TIMEOUT_MS + (isWriting ? FINISH_TIMEOUT_MS : 0),
      ).unref();
    });
  }

  #send(message: ToEngine): void {
    if (this.#process) this.#process.postMessage(message);
    else this.#unsent.push(message);
  }

  #start(): void {
    const startedAt = Date.now();
    this.#gaveUpAt = null;
    this.#process = this.#fork();
    this.#process.on('message', (message) => this.#receive(message));
    this.#process.on('exit', () => this.#afterExit(Date.now() - startedAt));
    for (const message of this.#unsent) this.#process.postMessage(message);
    this.#unsent = [];
  }

  #receive(message: FromEngine): void {
    if (message.type === 'event') {
      this.#emit(message.event);
    } else if (message.type === 'reply') {
      this.#waiting.get(message.id)?.resolve(message.reply);
      this.#waiting.delete(message.id);
    } else {
      this.#announce({ type: 'engine', state: 'ready' });
    }
  }

  #afterExit(lifetime: number): void {
    this.#process = null;
    if (this.#onClosed) return this.#onClosed();

    if (lifetime >= SETTLED_MS) this.#deaths = 0;
    const delay = RESTART_DELAYS_MS[this.#deaths++];
    const givingUp = delay === undefined;
    for (const { resolve } of this.#waiting.values())
      resolve(failure(givingUp ? this.#keepsStopping : INTERRUPTED));
    this.#waiting.clear();

    if (givingUp) this.#gaveUpAt = Date.now();
    else this.#restartTimer = setTimeout(() => this.#start(), delay);
    this.#announce({ type: 'engine', state: givingUp ? 'stopped' : 'restarting' });
  }

  #announce(event: ApiEvent): void {
    this.#emit(JSON.stringify(event));
  }
}
