import { hash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { decisionsOf, requestOf, requireApproval } from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import { findSession } from '#core/library/read/lookup.ts';
import { findStore } from '#core/library/stores.ts';
import { StepbackError } from '#shared/errors.ts';
import { isUrl } from '#shared/url.ts';
import { asObject } from '#shared/json.ts';
import { WAITING_STATES, type Decision } from '#shared/model/approval.ts';
import type { ApprovalPreview, CallPreview, FilePreview } from '#shared/model/file-preview.ts';
import type { ApprovalContext } from '../channel.ts';
import { findFile, type Found } from './disk.ts';
import { previewFile, type Target } from './file-preview.ts';

const STAMP_LENGTH = 16;
const REFUSALS: Decision['type'][] = ['reject', 'respond', 'abort'];

type CallTargets = (Omit<CallPreview, 'files'> & { targets: Target[] }) | null;

function findOwnFile(files: Record<string, string>, path: string): Found {
  const text = new Map(Object.entries(files)).get(path);
  if (text !== undefined) return { text };
  return { obstacle: 'The run’s state does not have it, so it is new or in the agent’s own storage.' };
}

/** Empty once the request no longer waits, since its files may have changed for other reasons by then. */
function targetsOf({ library, sources }: ApprovalContext, row: ApprovalRow): CallTargets[] {
  if (row.snapshot || !WAITING_STATES.includes(row.state)) return [];
  const { calls, direct, ownFiles } = requestOf(row);
  const session = findSession(library, row.sessionId);
  const source = sources.find(({ name }) => name === (direct?.source ?? session?.source));
  const ranHere = session && !session.imported && !isUrl(findStore(library, row.storeId)?.path ?? '');
  const workspace = {
    folders: [direct?.cwd, ranHere && !source?.guessesFolder && session.cwd].flatMap((folder) =>
      folder && isAbsolute(folder) ? folder : [],
    ),
    local: Boolean(direct ?? ranHere),
  };
  const met = new Set<string>();
  return calls.map((call) => {
    const stated = source?.fileChanges?.(call.name, call.arguments);
    if (!stated) return null;
    const targets = stated.changes.map((change) => {
      const found = ownFiles ? findOwnFile(ownFiles, change.path) : findFile(workspace, change.path);
      const place = 'path' in found ? found.path : change.path;
      const repeated = met.has(place);
      met.add(place);
      return { change, found, repeated };
    });
    const others = Object.entries(asObject(call.arguments)).filter(
      ([name]) => !stated.covered.includes(name),
    );
    const otherArguments = others.length > 0 ? Object.fromEntries(others) : null;
    return { targets, otherArguments, assumed: !ownFiles && (stated.assumed ?? false) };
  });
}

/** It is taken before any file is read, so a write in between can only make us ask again. */
function stampOf(calls: CallTargets[]): string {
  const found = calls.map((call) => call?.targets.map((target) => target.found));
  return hash('sha256', JSON.stringify(found)).slice(0, STAMP_LENGTH);
}

export function previewApproval(context: ApprovalContext, id: string): ApprovalPreview {
  const calls = targetsOf(context, requireApproval(context.library, id));
  return {
    stamp: stampOf(calls),
    calls: calls.map((call) => {
      if (!call) return null;
      const { targets, ...rest } = call;
      return { ...rest, files: targets.map((target) => previewFile(target)) };
    }),
  };
}

/** `call` and `file` are counted from 1. */
export function previewOutside(
  context: ApprovalContext,
  id: string,
  call: number,
  file: number,
): FilePreview {
  const target = targetsOf(context, requireApproval(context.library, id))[call - 1]?.targets[file - 1];
  if (!target) throw new StepbackError('not-found', 'No waiting call changes such a file.');
  return previewFile(target, true);
}

/** Refuses to let any call go ahead if its files are no longer those of the preview with the stamp `seen`. */
export function checkUnchanged(
  context: ApprovalContext,
  { id, seen, decision }: { id: string; seen?: string | undefined; decision?: Decision },
): void {
  if (seen === undefined) return;
  const row = requireApproval(context.library, id);
  // A rejection that completes a batch sends the approvals before it.
  const decisions = [decision, ...decisionsOf(row, requestOf(row))];
  if (!decisions.some((each) => each && !REFUSALS.includes(each.type))) return;
  const calls = targetsOf(context, row);
  if (calls.length > 0 && stampOf(calls) !== seen) {
    const message =
      'A file changed after it was shown, so nothing was sent. Look at it again, and then decide.';
    throw new StepbackError('conflict', message);
  }
}
