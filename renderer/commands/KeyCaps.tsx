import type { ReactNode } from 'react';
import { keyCaps } from './keys.ts';
import { IS_MAC } from './registry.ts';

/** Shortcuts that all do the same. */
export function KeyCaps({ keys }: { keys: string[] }): ReactNode {
  return (
    <span className="key-caps">
      {keys.map((each) => (
        <kbd key={each}>{keyCaps(each, IS_MAC).join(' ')}</kbd>
      ))}
    </span>
  );
}
