import type { Approval } from './model/approval.ts';
import type { FilePreview } from './model/file-preview.ts';

type Call = Approval['calls'][number];

export const ASSUMED_TEXT =
  'The agent’s program defines this tool. The preview assumes that it does what its name says, to this computer’s files.';
export const NOT_COMPARED_TEXT =
  'This could not be compared with the files on disk. Below is only what the call says.';

export function mayChangeFiles({ action, form }: Call): boolean {
  return !form && (!action || action.type === 'edit');
}

/** What a file's diff leaves unsaid. Empty if there is nothing. */
export function fileNote({ path, effect, movedFrom, diff, caveat, outside }: FilePreview): string {
  const isSame = !diff && !caveat && movedFrom === null && (effect === 'edits' || effect === 'overwrites');
  return [
    movedFrom !== null && `${movedFrom} is moved here.`,
    outside !== null && `It is outside the run’s folder${outside === path ? '' : `, at ${outside}`}.`,
    caveat,
    caveat && diff && 'Below is only what the call says.',
    isSame && 'Its text stays the same.',
  ]
    .filter(Boolean)
    .join(' ');
}
