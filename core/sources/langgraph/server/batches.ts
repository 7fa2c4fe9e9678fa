import type { IHasher } from 'hash-wasm';
import type { Batch, CheckpointUpdate, Part } from '#core/library/contract/updates.ts';
import type { JsonObject } from '#shared/json.ts';
import type { Thread } from '../decode/rows.ts';
import { Snapshots } from '../decode/snapshots.ts';
import { threadBatches, type ThreadCursor } from '../steps/thread-batches.ts';
import { stepParts } from './kept.ts';
import { rowOf, type ServerEntry, type ServerStep } from './state-rows.ts';
import type { ThreadStatus } from './status.ts';

/** In the metadata of a fork that was given its parent's state and not its steps. */
export const SEEDED = 'stepback_seeded';

const INSIDE = 'The server cannot start a new thread inside a subgraph. Fork the step that runs it.';

export interface ServerPass {
  store: string;
  threadId: string;
  metadata: JsonObject;
  entries: ServerEntry[];
  stepAt(id: string): ServerStep;
  /** The session's own records. */
  parts: Part[];
  statusOf(snapshots: Snapshots): ThreadStatus;
  skipped: string[];
  fingerprint: string;
  cursor: ThreadCursor | null;
  xxh3: IHasher;
}

/** What the decoder makes of a thread, but with the server's own records and status. */
export function* serverBatches(pass: ServerPass): Generator<Batch> {
  const { threadId, stepAt, skipped } = pass;
  const entries = pass.entries.toSorted((left, right) => (left.id < right.id ? -1 : 1));
  const ids = new Set(entries.map(({ id }) => id));
  const past = new Set(entries.flatMap(({ parent, followsTasks }) => (followsTasks ? [parent] : [])));
  const load: Thread['load'] = (id) => (ids.has(id) ? rowOf(stepAt(id), past.has(id)) : null);
  const thread: Thread = { id: threadId, entries, load, writes: (id) => load(id)?.writes ?? [], skipped };
  const snapshots = new Snapshots(thread);
  const firstRun = entries.find(({ followsTasks }) => followsTasks)?.id;
  const isSeed = (id: string | null): boolean =>
    Boolean(pass.metadata[SEEDED]) && !(firstRun && id && id >= firstRun);

  const withOwnRecords = (step: CheckpointUpdate): CheckpointUpdate => ({
    ...step,
    ...(step.namespace !== '' && { forkObstacle: { reason: INSIDE } }),
    parts: [...stepParts(stepAt(step.nativeId)), ...(step.parts ?? []).filter(({ native }) => !native)],
  });
  for (const batch of threadBatches({ ...pass, thread, snapshots, progress: () => {} })) {
    const sessions = batch.sessions?.map((session) => {
      if (!session.checkpoints) return session;
      return {
        ...session,
        ...(session.status && pass.statusOf(snapshots)),
        parts: pass.parts,
        checkpoints: session.checkpoints.map(withOwnRecords),
        usage: session.usage?.map((usage) =>
          isSeed(usage.checkpoint) ? { ...usage, inherited: true } : usage,
        ),
      };
    });
    yield { ...batch, sessions };
  }
}
