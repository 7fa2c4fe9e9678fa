import { useSyncExternalStore } from 'react';

/** A phone, upright or on its side. `styles/narrow.css` has the same condition. */
const NARROW = matchMedia('(width < 768px), (pointer: coarse) and (height < 500px)');

// Chromium sends no event for a change that `matches` has already shown, so only the event may read it.
let isNarrow = NARROW.matches;
NARROW.addEventListener('change', ({ matches }) => (isNarrow = matches));

function subscribe(onChange: () => void): () => void {
  NARROW.addEventListener('change', onChange);
  return () => NARROW.removeEventListener('change', onChange);
}

/** There is room for one column only. */
export function useNarrow(): boolean {
  return useSyncExternalStore(subscribe, () => isNarrow);
}
