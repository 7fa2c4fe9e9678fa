import { ipcMain, type IpcMainInvokeEvent, type WebContents } from 'electron';
import { StepbackError } from '#shared/errors.ts';
import { isAppUrl } from './app-files.ts';
import { CALL_CHANNEL, EVENT_CHANNEL } from './channels.ts';
import { errorReply } from '#core/host/reply.ts';

function checkSender({ sender, senderFrame }: IpcMainInvokeEvent, page: WebContents): void {
  if (sender !== page || senderFrame !== page.mainFrame || !isAppUrl(senderFrame.url)) {
    throw new StepbackError('invalid', "Only Stepback's own page may call it.");
  }
}

/** The only way in from the page. `answer` gives the text of a `Reply`. */
export function answerCalls(
  page: WebContents,
  answer: (method: unknown, input: unknown) => Promise<string>,
): void {
  ipcMain.handle(CALL_CHANNEL, async (event, method: unknown, input: unknown) => {
    try {
      checkSender(event, page);
      return await answer(method, input);
    } catch (error) {
      return errorReply(error);
    }
  });
}

/** `event` is the text of an `ApiEvent`. */
export function sendEvent(page: WebContents, event: string): void {
  if (!page.isDestroyed() && isAppUrl(page.getURL())) page.send(EVENT_CHANNEL, event);
}
