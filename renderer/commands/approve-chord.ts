import { enterForm } from '../ui/filling-in.ts';
import { isInView } from '../ui/in-view.ts';
import { APPROVE_KEYS } from './catalog.ts';
import { nameOfPress } from './keys.ts';
import { IS_MAC } from './registry.ts';

const OPEN_FORM = '[data-decides][data-started]';

/**
 * What the chord is about: the dialog, or the form with the focus. Else it is an open form of the request,
 * and only without one the call with the focus, or the first undecided call.
 */
function subjectAt(focused: Element): Element | null {
  const own = document.querySelector('dialog[open]') ?? focused.closest('form');
  if (own || focused.matches('input, textarea, select')) return own;
  const cards = document.querySelectorAll('[data-asks]');
  const card = focused.closest('article') ?? (cards.length === 1 ? cards[0] : null);
  const find = (selector: string): Element | null =>
    focused.closest('[data-call]')?.querySelector(selector) ?? card?.querySelector(selector) ?? null;
  return find(OPEN_FORM) ?? focused.closest('[data-decides]') ?? find('[data-decides]');
}

/** The chord clicks a button, so it can do nothing that a click cannot. */
function approveOnChord(event: KeyboardEvent): void {
  if (nameOfPress(event, IS_MAC) !== APPROVE_KEYS) return;
  event.preventDefault();
  if (event.repeat || event.isComposing) return;
  const focused = document.activeElement ?? document.body;
  const subject = focused.matches('[data-approves]') ? focused : subjectAt(focused);
  if (subject?.matches(OPEN_FORM) && !subject.contains(focused)) return enterForm(subject, true);
  const button = subject?.matches('[data-approves]')
    ? subject
    : subject?.querySelector('[data-approves=default]');
  // What is hidden under another pane keeps its rectangle, so it would count as in view.
  if (!button?.checkVisibility({ visibilityProperty: true }) || button.matches(':disabled')) return;
  const shown = button.closest('[data-call], article') ?? button;
  // Where a finished request is on the page, the chord may have been meant for that one, or be its repeat.
  const isInDoubt =
    !focused.closest('.approval, dialog') && document.querySelectorAll('.approval').length > 1;
  if (isInDoubt && button instanceof HTMLElement) button.focus();
  else if (isInView(shown)) button.dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 1 }));
  else shown.scrollIntoView({ block: 'nearest' });
}

addEventListener('keydown', approveOnChord, { capture: true });
