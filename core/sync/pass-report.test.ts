import { expect, onTestFinished, test, vi } from 'vitest';
import { PassReport } from './pass-report.ts';

test('a change to an approval is told at once, and other changes wait their turn', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const events = [];
  const report = new PassReport({ id: 'store', path: '/store' }, (event) => events.push(event));
  const commit = { newSessions: 0, newCheckpoints: 1 };
  report.add({ ...commit, changedSessions: ['a'], changedApprovals: false });
  expect(events).toEqual([]);
  report.add({ ...commit, changedSessions: ['b'], changedApprovals: true });
  expect(events).toEqual([{ type: 'changed', sessionIds: ['a', 'b'] }]);
});
