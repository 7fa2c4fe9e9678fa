import { call } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import type { OpenDialog } from '../navigation/navigation.ts';
import { showError } from '../ui/toasts.ts';
import { checkReply } from './drafts.ts';

/** Starts a session's resume command and gives the dialog that shows its output, or why it cannot start. */
export async function startRun(sessionId: string): Promise<OpenDialog> {
  const failure = await call('resume.start', { sessionId }).then(
    () => undefined,
    (error: Error) => error,
  );
  // The dialog would otherwise open on how the run before this one ended.
  queryClient.removeQueries({ queryKey: ['resume.get', { sessionId }], type: 'inactive' });
  await queryClient.refetchQueries({ queryKey: ['resume.get', { sessionId }] });
  return { type: 'run', sessionId, failure };
}

export async function refreshRun(sessionId: string): Promise<void> {
  const query = { queryKey: ['resume.get', { sessionId }] };
  // A read that is under way may have missed the news.
  await queryClient.cancelQueries(query);
  await queryClient.invalidateQueries(query);
  await checkReply(sessionId).catch(showError);
}
