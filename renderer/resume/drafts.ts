import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { exitText, hasFailed } from '#shared/model/resume.ts';
import { call } from '../api/client.ts';
import { showToast } from '../ui/toasts.ts';

/** What is typed and not yet sent, by session. It outlasts a reload, and is not kept once the window closes. */
export const useReplyDrafts = create(
  persist((): Record<string, string | undefined> => ({}), {
    name: 'drafts',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function setDraft(sessionId: string, text: string | undefined): void {
  useReplyDrafts.setState({ [sessionId]: text });
}

/** Puts a reply that failed before whatever has been typed since. */
function giveBack(sessionId: string, text: string | undefined): void {
  setDraft(sessionId, [text, useReplyDrafts.getState()[sessionId]].filter(Boolean).join('\n'));
}

/** The sessions whose reply from this page has not been seen to end. */
const underWay = new Set<string>();

/** Gives a failed reply back to its box. */
export async function checkReply(sessionId: string): Promise<void> {
  if (!underWay.has(sessionId)) return;
  const { run } = await call('resume.get', { sessionId });
  if (run?.state !== 'ended' || !underWay.delete(sessionId) || !hasFailed(run)) return;
  giveBack(sessionId, run.prompt);
  if (document.querySelector(`[data-replies-to="${CSS.escape(sessionId)}"]`)) return;
  const { title } = await call('sessions.get', { id: sessionId });
  showToast({
    tone: 'error',
    text: `Your reply to “${title}” failed, and is back in its box. ${exitText(run)}.`,
  });
}

/** The box is emptied at once, so that what is typed meanwhile does not join the text that was sent. */
export async function sendDraft(sessionId: string, text: string, accept: string | null): Promise<void> {
  setDraft(sessionId, undefined);
  try {
    await call('resume.reply', { sessionId, text, accept: accept ?? undefined });
  } catch (error) {
    giveBack(sessionId, text);
    throw error;
  }
  underWay.add(sessionId);
  await checkReply(sessionId);
}
