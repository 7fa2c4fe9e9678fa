import { expect, onTestFinished, test, vi } from 'vitest';
import type { ApiEvent } from '#shared/api.ts';
import { showProgress } from './progress.ts';

test('only a long read is reported, and not at every batch', () => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.useRealTimers();
  });
  let emit = (_event: ApiEvent) => {};
  showProgress({ subscribe: (listener) => ((emit = listener), () => {}) });

  for (const done of [0, 1, 2, 3]) {
    const progress = { storeId: 's', path: '/runs/a.sqlite', done, total: 4, checkpoints: done * 600 };
    emit({ type: 'progress', progress: { ...progress, finished: false } });
    vi.advanceTimersByTime(300);
  }
  expect(write.mock.calls).toEqual([['Reading a.sqlite: 50%, 1,200 checkpoints\n']]);
});
