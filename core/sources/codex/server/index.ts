import { join } from 'node:path';
import type { BackgroundServer } from '../../asking.ts';
import { codexHome } from '../hook.ts';

export const server: BackgroundServer = {
  socket: (machine) => join(codexHome(machine), 'app-server-control', 'app-server-control.sock'),
  async join(socket, onRequest, signal) {
    const { Client } = await import('./client.ts');
    signal.throwIfAborted();
    const client = new Client(socket, onRequest);
    const close = (): void => client.close();
    signal.addEventListener('abort', close);
    try {
      await client.start();
      return client;
    } catch (error) {
      close();
      throw error;
    } finally {
      signal.removeEventListener('abort', close);
    }
  },
  stateOf: async (...given) => (await import('./turn.ts')).stateOf(...given),
  startTurn: async (...given) => (await import('./turn.ts')).startTurn(...given),
  notes: [
    'The terminal shows its own prompt too, and the first answer wins. No file of Codex is changed.',
    'The server cannot pass on your reason for a rejection, and gets no requests from `codex exec` or `codex --no-daemon`. Codex calls its protocol experimental.',
    'With the hook installed as well, the hook asks first.',
  ],
};
