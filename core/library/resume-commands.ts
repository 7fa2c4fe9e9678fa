// Kept beside the approvals and apart from history, which is all that a reader or a bundle can write to.
import type { ResumeCommand } from '#shared/model/resume.ts';
import type { Library } from './library.ts';

export function readResumeCommand({ approvals }: Library, storeId: string | null): ResumeCommand | null {
  return (
    approvals.get<ResumeCommand>('SELECT command, folder FROM resume_commands WHERE storeId = ?', storeId) ??
    null
  );
}

export function writeResumeCommand(
  { approvals }: Library,
  storeId: string,
  resume: ResumeCommand | null,
): void {
  if (!resume) approvals.run('DELETE FROM resume_commands WHERE storeId = ?', storeId);
  else
    approvals.run(
      'INSERT OR REPLACE INTO resume_commands VALUES (?, ?, ?)',
      storeId,
      resume.command,
      resume.folder,
    );
}
