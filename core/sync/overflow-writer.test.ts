import { expect, onTestFinished, test, vi } from 'vitest';
import { Thread } from '#core/ipc/thread.ts';
import { Packer } from '#core/library/content/packer.ts';
import { encodeBatch } from './encode-batch.ts';
import { overflowWriter } from './overflow-writer.ts';

test.each([
  { requests: [{ key: 'question' }], inThread: 0 },
  { requests: [], inThread: 3 },
])('only sessions that ask nothing start a thread: %j', async ({ requests, inThread }) => {
  const call = vi.spyOn(Thread.prototype, 'call').mockResolvedValue(null);
  const writer = overflowWriter({ commit: async () => null }, 'file:///unused', 'unused');
  onTestFinished(() => writer.close().then(() => call.mockRestore()));
  const batch = encodeBatch({ unit: 'a', sessions: [{ ref: { nativeId: 'a' }, requests }] }, new Packer());
  for (let count = 0; count < 3; count++) await writer.commit({ batches: [{ ...batch, bytes: 10_000_000 }] });
  expect(call).toHaveBeenCalledTimes(inThread);
});
