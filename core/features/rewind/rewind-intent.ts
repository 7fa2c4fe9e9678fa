// Which files a session changed after a step, and which of them somebody else may have changed too.
import type { Snapshot } from '#core/features/snapshots/snapshot.ts';
import { snapshotsBySteps } from '#core/features/snapshots/steps.ts';
import { vanishedBetween } from '#core/features/snapshots/vanished.ts';
import type { Library } from '#core/library/library.ts';
import { requireStep } from '#core/library/read/lookup.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Omission } from '#shared/model/snapshot.ts';
import { othersAtWork } from './at-work.ts';
import type { Intent } from './intent.ts';
import { editedBy, stretchesOf, type Stretch } from './stretches.ts';
import { differenceOf, isFolderPath, isSame, type State } from './tree.ts';
import { recordsOf } from './undos.ts';

const DOUBTS = {
  user: 'It has also been changed outside this session.',
  other: 'It changed while another session was working in the folder.',
  gap: 'It changed around a step that has no snapshot, so the change may be yours.',
  beside: 'It changed during a step that edited only other files, so the change may be yours.',
  moved:
    'It appeared just as a file or folder that no snapshot holds disappeared, so it may be the only copy of that.',
  unseen: 'A snapshot since then left it out, so it may hold changes of yours.',
};

export async function rewindIntent(library: Library, checkpointId: string): Promise<Intent> {
  const { session, checkpoint } = requireStep(library, checkpointId);
  if (session.imported)
    throw new StepbackError('unsupported', 'This run was imported, so its files are not on this machine.');
  const steps = snapshotsBySteps(library, session);
  const step = steps.find((each) => each.checkpointId === checkpoint.id);
  const target = step?.after;
  if (!step || !target) {
    const why =
      steps.length > 0 ? (step?.problem ?? '') : 'Turn snapshots on, and later sessions will have them.';
    throw new StepbackError('not-found', `This step has no snapshot to rewind to. ${why}`.trim());
  }
  const later = steps.filter(({ position }) => position > step.position);
  // A fork's inherited snapshots are of its parent's folder, which need not be its own.
  const given = new Set(steps.flatMap(({ inherited, after }) => (inherited && after ? after.id : [])));
  const root = [step, ...later].find(({ after }) => after && !given.has(after.id))?.after?.root;
  if (!root)
    throw new StepbackError(
      'invalid',
      'This fork has no snapshot of its own yet. Rewind the session that it was forked from.',
    );

  const others = othersAtWork(library, root, target.at, session.id);
  const rewinds = recordsOf(
    library,
    (undo) => undo.type === 'rewind' && undo.sessionId === session.id && undo.folder === root,
  ).map(({ id, written }) => ({ id, written: new Map(written) }));
  const [touched, doubts, leftOut] = [new Set<string>(), new Map<string, string>(), [] as Omission[]];
  /** The bytes that may be those of a left-out file which was moved or packed. They are followed through moves. */
  const possibleCopies = new Set<string>();

  async function examine({ from, by, steps: agentSteps }: Stretch, to: Snapshot): Promise<void> {
    const { changed, added, unknown, leftOut: unseen } = await differenceOf(from, to);
    if ((await vanishedBetween(from, to)).length > 0)
      for (const blob of added.values()) possibleCopies.add(blob);
    const isAgents = by.has('agent');
    const edited = isAgents && changed.size > 0 ? editedBy(library, session, agentSteps, to.root) : null;
    const isShared = to.root === root && others.some((span) => span.from <= to.at && span.to >= from.at);
    /** An earlier rewind of this session is part of its work, and not somebody else's change. */
    const wasRewound = (path: string, state: State): boolean =>
      rewinds.some(({ id, written }) => {
        const left = written.get(path);
        return id > from.id && id < to.id && left !== undefined && isSame(left, state);
      });
    function doubtOf(path: string): string | null {
      if (by.has('user')) return isAgents ? DOUBTS.gap : DOUBTS.user;
      if (isShared) return DOUBTS.other;
      if (possibleCopies.has(added.get(path) ?? '')) return DOUBTS.moved;
      return edited && !edited.has(path) && !isFolderPath(path) ? DOUBTS.beside : null;
    }
    function note(path: string, isOwn: boolean, doubt: string | null): void {
      if (isOwn) touched.add(path);
      if (doubt && !doubts.has(path)) doubts.set(path, doubt);
    }
    for (const [path, state] of changed)
      if (wasRewound(path, state)) note(path, true, null);
      else note(path, isAgents, doubtOf(path));
    for (const path of unknown) note(path, isAgents, DOUBTS.unseen);
    if (isAgents) for (const omission of unseen) leftOut.push(omission);
  }

  const { closed, open } = stretchesOf(target, later, root);
  for (const stretch of closed) await examine(stretch, stretch.to);
  return {
    request: { type: 'rewind', checkpointId: checkpoint.id },
    root,
    target,
    head: target.head,
    sessionId: session.id,
    idle: [session.id],
    summary: `Put the files that this session changed back as they were after step ${checkpoint.step ?? checkpoint.position}.`,
    paths: [...touched],
    leftOut,
    async judge(present) {
      await examine(open, present.snapshot);
      return new Map(Array.from(touched, (path) => [path, doubts.get(path) ?? null]));
    },
  };
}
