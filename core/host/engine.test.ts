import { expect, test, vi } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';

vi.mock('#core/library/approvals/viewers.ts', async (original) => ({
  ...(await original()),
  addViewer() {
    throw new Error('The disk is full.');
  },
}));

const listening = () => process.getActiveResourcesInfo().filter((kind) => /FSEvent|Pipe/.test(kind));

test('an engine that failed to watch still closes, and lets its process end', async () => {
  const before = listening();
  const engine = scratchEngine({ attended: true });
  await expect(engine.watch()).rejects.toThrow('The disk is full.');
  await engine.close();
  await expect.poll(listening).toEqual(before);
});
