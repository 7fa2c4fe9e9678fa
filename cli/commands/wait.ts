import type { Engine } from '#core/engine.ts';
import { plural } from '#shared/format.ts';
import type { Approval } from '#shared/model/approval.ts';
import { printNote } from '../output.ts';
import type { Report } from '../run.ts';
import { stateText } from '../text/approval.ts';
import { lines } from '../text/layout.ts';
import { liveApprovals, UNDELIVERED } from './pending.ts';

// A watch that the system refused would not keep the process alive, and it would end as if it were done.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Follows the session until nothing is undelivered or the time is up. Gives the ids of all that it waited on. */
async function follow(engine: Engine, sessionId: string, timeoutMs: number): Promise<string[]> {
  const seen = new Map<string, Approval['state']>();
  let wake = Promise.withResolvers<void>();
  let timedOut = false;
  const unsubscribe = engine.subscribe((event) => event.type === 'changed' && wake.resolve());
  const timer = setTimeout(() => {
    timedOut = true;
    wake.resolve();
  }, timeoutMs);
  try {
    await engine.watch();
    for (;;) {
      // Renewed before looking, so that a change made meanwhile is not missed.
      wake = Promise.withResolvers();
      const open = await liveApprovals(engine, UNDELIVERED, sessionId);
      for (const approval of open) {
        if (seen.get(approval.id) !== approval.state) printNote(stateText(approval));
        seen.set(approval.id, approval.state);
      }
      if (open.length === 0 || timedOut) return [...seen.keys()];
      await wake.promise;
    }
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}

export async function wait(engine: Engine, id: string, { timeout }: { timeout?: number }): Promise<Report> {
  // The agent has usually just paused, so the library may not know of its request, or of the session.
  await engine.call('stores.sync', {});
  const { id: sessionId } = await engine.call('sessions.get', { id });
  const ids = await follow(engine, sessionId, timeout === undefined ? LONGEST_TIMER_MS : timeout * 1000);

  const approvals = await Promise.all(ids.map((each) => engine.call('approvals.get', { id: each })));
  const left = approvals.filter(({ state }) => UNDELIVERED.includes(state)).length;
  return {
    json: { sessionId, timedOut: left > 0, approvals },
    text: () => lines(...approvals.map(stateText)) || 'Nothing is waiting.',
    notes: left > 0 ? [`stepback: The time is up, with ${plural(left, 'approval')} not delivered.`] : [],
    failed: left > 0,
  };
}
