import { call } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { openDialog } from '../navigation/navigation.ts';
import { showError } from '../ui/toasts.ts';
import { checkReply } from './drafts.ts';

/** Starts a session's resume command and shows its output. If it cannot start, the same dialog says why. */
export async function startAndShow(sessionId: string): Promise<void> {
  const failure = await call('resume.start', { sessionId }).then(
    () => undefined,
    (error: Error) => error,
  );
  // The dialog would otherwise open on how the run before this one ended.
  queryClient.removeQueries({ queryKey: ['resume.get', { sessionId }], type: 'inactive' });
  await queryClient.refetchQueries({ queryKey: ['resume.get', { sessionId }] });
  openDialog({ type: 'run', sessionId, failure });
}

export async function refreshRun(sessionId: string): Promise<void> {
  const query = { queryKey: ['resume.get', { sessionId }] };
  // A read that is under way may have missed the news.
  await queryClient.cancelQueries(query);
  await queryClient.invalidateQueries(query);
  await checkReply(sessionId).catch(showError);
}
