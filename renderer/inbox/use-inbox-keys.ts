import { useEffect, useEffectEvent, useRef, type RefObject } from 'react';
import { runCommand } from '../commands/registry.ts';
import { enterForm } from '../ui/filling-in.ts';

const MOVES = new Map([
  ['j', 1],
  ['k', -1],
  ['ArrowDown', 1],
  ['ArrowUp', -1],
]);
/** Of these, only the first call that is undecided takes any. */
const DECISION_KEYS = ['e', 'r'];
const OTHER_KEYS = ['t', 'o', 'd', 'n'];

function isForInbox(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return false;
  const target = event.target instanceof Element ? event.target : document.body;
  if (target.closest('form, input, textarea, select')) return false;
  return !event.key.startsWith('Arrow') || target.matches('body, [role=listbox]');
}

function press(within: Element | null | undefined, key: string): void {
  within?.querySelector<HTMLElement>(`[data-key="${key}"]`)?.click();
}

/** A key clicks the button in `view` that has it as its `data-key`, so it can do nothing that a click cannot. None approves. */
export function useInboxKeys(view: RefObject<HTMLElement | null>, move: (by: number) => void): void {
  const held = useRef<string | null>(null);
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, repeat } = event;
    // Its repeats would otherwise be typed into the form that it opened.
    if (repeat && key === held.current) return event.preventDefault();
    held.current = null;
    if (!isForInbox(event)) return;
    const by = MOVES.get(key);
    if (!by && !DECISION_KEYS.includes(key) && !OTHER_KEYS.includes(key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (by) return move(by);
    if (repeat) return;
    held.current = key;
    if (!DECISION_KEYS.includes(key)) return press(view.current, key);
    // A call's questions come before its buttons, and are not what these keys are for.
    const call = view.current?.querySelector('[data-decides]:not(:has(.question))');
    if (call instanceof HTMLFormElement) enterForm(call, true);
    else if (call) press(call, key);
    else if (key === 'r') runCommand('reply');
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener('keydown', listener, { capture: true });
    return () => removeEventListener('keydown', listener, { capture: true });
  }, []);
}
