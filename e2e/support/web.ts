import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base } from './browser.ts';

export const test = base.extend<{ server: { url: string; connections(): number } }>({
  // A loopback server that stands for the web.
  // oxlint-disable-next-line no-empty-pattern
  server: async ({}, provide) => {
    let connections = 0;
    const server = createServer((_request, response) => response.end('reached'));
    server.on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    await provide({ url: `http://127.0.0.1:${port}/`, connections: () => connections });
    server.closeAllConnections();
    server.close();
  },
});
