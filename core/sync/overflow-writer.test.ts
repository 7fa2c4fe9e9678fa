import { expect, onTestFinished, test, vi } from 'vitest';
import { Thread } from '#core/ipc/thread.ts';
import { Packer } from '#core/library/content/packer.ts';
import { encodeBatch } from './encode-batch.ts';
import { overflowWriter } from './overflow-writer.ts';

// A thread takes half a second to start, which a server's waiting questions must not wait for.
test.each([
  { lineBytes: 500, startsThread: false },
  { lineBytes: 60_000, startsThread: true },
])('many sessions start a thread only if they are large: %j', async ({ lineBytes, startsThread }) => {
  const call = vi.spyOn(Thread.prototype, 'call').mockResolvedValue(null);
  const writer = overflowWriter({ commit: async () => null }, 'file:///unused', 'unused');
  const packer = new Packer();
  onTestFinished(() => writer.close().then(() => call.mockRestore()));
  const parts = [{ key: 'a', unique: true, native: { type: 'json', bytes: new Uint8Array(lineBytes) } }];
  for (let count = 0; count < 200; count++)
    await writer.commit({
      batches: [encodeBatch({ unit: 'a', sessions: [{ ref: { nativeId: 'a' }, parts }] }, packer)],
    });
  expect(call.mock.calls.length > 0).toBe(startsThread);
});
