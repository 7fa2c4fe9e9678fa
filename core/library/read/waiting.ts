import type { Library } from '../library.ts';

const WAITING = `state = 'pending' AND NOT snapshot`;

/** A JSON object of pending approvals by session id. The two databases are never joined, so it is a parameter. */
export function waitingBySession({ approvals }: Library): string {
  const [counts = '{}'] = approvals.column<string>(
    `SELECT json_group_object(sessionId, count) FROM (SELECT sessionId, count(*) AS count FROM approvals WHERE ${WAITING} GROUP BY 1)`,
  );
  return counts;
}

/** One checkpoint id for each pending approval of a session, oldest first. */
export function waitingCheckpoints({ approvals }: Library, sessionId: string): string[] {
  return approvals.column(
    `SELECT checkpointId FROM approvals WHERE sessionId = ? AND checkpointId IS NOT NULL AND ${WAITING} ORDER BY requestedAt, key`,
    sessionId,
  );
}
