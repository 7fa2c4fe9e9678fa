import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { EngineSupervisor } from './engine-supervisor.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function supervise() {
  const fork = () => Object.assign(new EventEmitter(), { postMessage: vi.fn(), kill: vi.fn() });
  const processes: ReturnType<typeof fork>[] = [];
  const states: string[] = [];
  const supervisor = new EngineSupervisor(
    () => processes[processes.push(fork()) - 1]!,
    (event) => states.push(JSON.parse(event).state),
    '/bin/stepback',
  );
  expect(processes).toEqual([]);
  void supervisor.call('app.info', '{}');
  const crash = () => processes.at(-1)!.emit('exit', 1);
  return { supervisor, processes, states, crash };
}

test('a call made during a restart waits for the new engine, and one in flight is not repeated', async () => {
  const { supervisor, processes, crash } = supervise();
  const inFlight = supervisor.call('approvals.decide', '{}');
  crash();
  const queued = supervisor.call('app.info', '{}');
  expect(await inFlight).toContain('stopped before it answered');

  vi.advanceTimersByTime(100);
  const sent = processes[1]!.postMessage.mock.calls.flat();
  expect(sent.map(({ method }) => method)).toEqual(['app.info']);
  processes[1]!.emit('message', { type: 'reply', id: sent[0].id, reply: 'info' });
  expect(await queued).toBe('info');
});

test('an engine that keeps dying is left alone until a later call', async () => {
  const { supervisor, processes, states, crash } = supervise();
  for (let deaths = 0; deaths < 5; deaths++) {
    crash();
    vi.advanceTimersByTime(5000);
  }
  expect(states).toEqual([...Array(4).fill('restarting'), 'stopped']);
  expect(await supervisor.call('app.info', '{}')).toMatch(/keeps stopping.*: \/bin\/stepback sync/);
  vi.advanceTimersByTime(3_600_000);
  expect(processes).toHaveLength(5);

  void supervisor.call('app.info', '{}');
  processes[5]!.emit('message', { type: 'started' });
  expect(states.at(-1)).toBe('ready');
});

test('rare deaths are always followed by a restart', () => {
  const { processes, crash } = supervise();
  for (let deaths = 0; deaths < 20; deaths++) {
    crash();
    vi.advanceTimersByTime(60_000);
  }
  expect(processes).toHaveLength(21);
});

test('closing ends an engine that does not answer, and starts no other', async () => {
  const { supervisor, processes, crash } = supervise();
  const closed = supervisor.close();
  vi.advanceTimersByTime(3000);
  await closed;
  crash();
  vi.advanceTimersByTime(60_000);
  expect(processes.map(({ kill }) => kill.mock.calls.length)).toEqual([1]);
});

test('closing gives an engine that is writing files longer, but not for ever', async () => {
  const { supervisor, processes } = supervise();
  void supervisor.call('rewind.run', '{}', undefined, 'writes-outside');
  const closed = supervisor.close();
  vi.advanceTimersByTime(60_000);
  expect(processes[0].kill).not.toHaveBeenCalled();
  vi.runAllTimers();
  await closed;
  expect(processes[0].kill).toHaveBeenCalledOnce();
});
