import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readSecret, writeSecret } from '#core/library/secrets.ts';
import { addStore } from '#testing/folder-store.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { isKept, keepAddress, revokeToken } from './kept-address.ts';
import { createRoutes } from './routes.ts';

test.each([false, true])('with fullAccess %s', async (fullAccess) => {
  const { engine, report } = await addStore(copyFixture('ares/checkpoints'));
  const folder = scratchFolder();
  const routes = createRoutes({ engine, pageFolder: folder, token: 'token', ticket: null, fullAccess });
  async function call(method: string, input: unknown) {
    const headers = { host: 'localhost', origin: 'http://localhost' };
    const request = { method: 'POST', headers, body: JSON.stringify(input) };
    return (await routes.request(`/token/call/${method}`, request)).json();
  }

  expect((await call('host.access', {})).result.caller).toBe(fullAccess ? 'full-access' : 'browser');
  const set = await call('resume.set', { storeId: report.stores[0].id, command: 'agent' });
  expect(set.ok).toBe(fullAccess);
  const outside = await call('approvals.previewOutside', { id: 'none', call: 1, file: 1 });
  expect(outside.error.message.includes('--full-access')).toBe(!fullAccess);

  const path = join(folder, 'run.json');
  expect((await call('exports.write', { id: 'job7', path })).ok).toBe(fullAccess);
  expect(existsSync(path)).toBe(fullAccess);
  expect((await call('host.reveal', { path })).error.message).toBe('Only the desktop window can do this.');
});

test('a revoked token is refused from the next request on, as is one whose file cannot be read', async () => {
  const { engine } = await addStore(copyFixture('ares/checkpoints'));
  const library = scratchLibrary();
  const isRevoked = () => !isKept(library, 'token');
  const routes = createRoutes({
    engine,
    pageFolder: scratchFolder(),
    token: 'token',
    ticket: null,
    isRevoked,
  });
  const status = async () => (await routes.request('/token', { headers: { host: 'localhost' } })).status;

  await writeSecret(library, 'store', 'paired');
  await keepAddress(library, { port: 4100, token: 'token' });
  expect(await status()).toBe(302);
  await revokeToken(library);
  expect(await status()).toBe(403);
  expect(readSecret(library, 'store')).toBe('paired');
  writeFileSync(`${library}.secrets`, '{"serve":{"token":"token"');
  expect(await status()).toBe(403);
});

async function served() {
  const { engine } = await addStore(copyFixture('ares/checkpoints'));
  const routes = createRoutes({ engine, pageFolder: scratchFolder(), token: 'token', ticket: null });
  const headers = { host: 'localhost', origin: 'http://localhost' };
  const get = async (path: string) => routes.request(`/token/${path}`, { headers });
  const post = async (path: string, input?: unknown) =>
    routes.request(`/token/${path}`, { method: 'POST', headers, body: JSON.stringify(input) });
  const offer = async (input: unknown) => `downloads/${await (await post('downloads', input)).text()}`;
  return { engine, get, post, offer };
}

test('a download of any number of ids has a short address, good once, and is the same as by the query', async () => {
  const { get, post, offer } = await served();
  const address = await offer({ id: Array(1410).fill('job7'), format: 'markdown' });
  expect(address.length).toBeLessThan(50);
  const [byTicket, byQuery] = [await get(address), await get('export?id=job7&format=markdown')];
  expect([...byTicket.headers]).toEqual([...byQuery.headers]);
  expect(await byTicket.text()).toBe(await byQuery.text());
  expect(await (await post(`${address}/outcome`)).json()).toMatchObject({ count: 0 });
  expect((await get(address)).status).toBe(400);
});

test('a download that fails says why', async () => {
  const { engine, get, post, offer } = await served();
  const outcomeOf = async (address: string) => (await post(`${address}/outcome`)).text();
  expect(await (await post('downloads', { id: 'none' })).text()).toContain('There is no session');

  const cancelled = await offer({ id: 'job7' });
  await (await get(cancelled)).body.cancel();
  expect(await outcomeOf(cancelled)).toBe('The browser stopped it.');

  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const blocked = await offer({ id: 'job7' }).finally(() => vi.runOnlyPendingTimers().useRealTimers());
  expect(await outcomeOf(blocked)).toContain('did not start it');

  const deleted = await offer({ id: 'job7' });
  await engine.call('sessions.delete', { ids: ['job7'] });
  await expect((await get(deleted)).text()).rejects.toThrow('There is no session');
  expect(await outcomeOf(deleted)).toContain('There is no session');
});
