// Drives `codex app-server` over its standard streams, for what `codex exec` cannot do.
import { createInterface } from 'node:readline';
import { expect } from '@playwright/test';
import type { Codex } from './launcher.ts';

export interface AppServer {
  call(method: string, params: object): Promise<any>;
  /** Waits for a notification or request that no earlier `next` has taken, and gives it. */
  next(method: string): Promise<any>;
  answer(id: number, result: object): void;
  /** Sends a prompt and waits for its turn to end. Gives the turn's id. */
  turn(threadId: string, text: string): Promise<string>;
  stop(): Promise<unknown>;
}

export async function startAppServer(codex: Codex): Promise<AppServer> {
  const running = codex.start(['app-server']);
  const inbox: any[] = [];
  let lastId = 0;
  createInterface(running.child.stdout).on('line', (line) => inbox.push(JSON.parse(line)));
  const send = (message: object): void => void running.child.stdin.write(`${JSON.stringify(message)}\n`);

  async function take(what: string, matches: (message: any) => boolean): Promise<any> {
    await expect
      .poll(() => inbox.some(matches), { message: what, timeout: 120_000, intervals: [25] })
      .toBe(true);
    return inbox.splice(inbox.findIndex(matches), 1)[0];
  }

  const server: AppServer = {
    async call(method, params) {
      const id = ++lastId;
      send({ id, method, params });
      const { result, error } = await take(method, (message) => message.id === id && !message.method);
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    },
    next: (method) => take(method, (message) => message.method === method),
    answer: (id, result) => send({ id, result }),
    async turn(threadId, text) {
      const { turn } = await server.call('turn/start', { threadId, input: [{ type: 'text', text }] });
      await take(text, ({ method, params }) => method === 'turn/completed' && params.turn.id === turn.id);
      return turn.id;
    },
    stop() {
      running.child.stdin.end();
      return running.ended;
    },
  };
  const clientInfo = { name: 'stepback_test', version: '0' };
  await server.call('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  send({ method: 'initialized' });
  return server;
}
