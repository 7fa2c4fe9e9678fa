import type { ApiEvent } from '#shared/api.ts';
import { showApproval, showSession, showView } from '../navigation/navigation.ts';
import { isFillingIn } from '../ui/filling-in.ts';
import { showToast } from '../ui/toasts.ts';

/** What a click on a notification does. */
export function openNoticed(opens: ApiEvent): void {
  const what = opens.type === 'show-approval' ? 'request' : 'turn';
  if (isFillingIn())
    showToast({
      tone: 'warning',
      text: `That ${what} was not opened, because you have a form open. Find it in the inbox.`,
    });
  else if (opens.type === 'show-approval') showApproval(opens.id);
  else if (opens.type === 'show-session') showSession(opens.id);
  else showView('inbox');
}
