import { isInView } from '../ui/in-view.ts';
import { APPROVE_KEYS } from './catalog.ts';
import { nameOfPress } from './keys.ts';
import { IS_MAC } from './registry.ts';

/** What the chord is about: the form, call or dialog with the focus, else the first undecided call on screen. */
function subjectAt(focused: Element): Element | null {
  const near = focused.closest('form, [data-decides]');
  const dialog = document.querySelector('dialog[open]');
  if (dialog) return dialog;
  if (near || focused.matches('input, textarea, select')) return near;
  const cards = document.querySelectorAll('[data-asks]');
  const card = focused.closest('article') ?? (cards.length === 1 ? cards[0] : null);
  const call = focused.closest('[data-call]');
  return call?.querySelector('[data-decides]') ?? card?.querySelector('[data-decides]') ?? null;
}

/** The chord clicks a button, so it can do nothing that a click cannot. */
function approveOnChord(event: KeyboardEvent): void {
  if (nameOfPress(event, IS_MAC) !== APPROVE_KEYS) return;
  event.preventDefault();
  if (event.repeat || event.isComposing) return;
  const focused = document.activeElement ?? document.body;
  const button = focused.matches('[data-approves]')
    ? focused
    : subjectAt(focused)?.querySelector('[data-approves=default]');
  if (!button || button.matches(':disabled')) return;
  const shown = button.closest('[data-call], article') ?? button;
  // Where a finished request is on the page, the chord may have been meant for that one, or be its repeat.
  const isInDoubt =
    !focused.closest('.approval, dialog') && document.querySelectorAll('.approval').length > 1;
  if (isInDoubt && button instanceof HTMLElement) button.focus();
  else if (isInView(shown)) button.dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 1 }));
  else shown.scrollIntoView({ block: 'nearest' });
}

addEventListener('keydown', approveOnChord, { capture: true });
