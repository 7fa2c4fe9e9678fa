import { expect, test, vi } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';

const loaded = vi.hoisted(() => []);
vi.mock('#core/sources/registry.ts', (original) => (loaded.push('sources'), original()));
vi.mock('#core/features/forks/handlers.ts', (original) => (loaded.push('forks'), original()));

test('a call loads only the code that it needs, and an engine that watches loads it all', async () => {
  const engine = scratchEngine();
  await engine.call('usage.report', {});
  expect(loaded).toEqual([]);
  await engine.call('sessions.list', {});
  expect(loaded).toEqual(['sources']);
  await engine.watch();
  expect(loaded).toEqual(['sources', 'forks']);
});
