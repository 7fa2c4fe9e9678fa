import type { ReactNode } from 'react';
import { Dialog } from '../ui/Dialog.tsx';
import { Section } from '../ui/Section.tsx';
import { COMMANDS, OTHER_KEYS } from './catalog.ts';
import { KeyCaps } from './KeyCaps.tsx';
import { keysOf } from './registry.ts';

const ORDER = ['Everywhere', 'Tabs', 'Session', 'Lists', 'Comparison', 'Inbox'];

export function ShortcutSheet(): ReactNode {
  const shortcuts = [...COMMANDS, ...OTHER_KEYS].filter((each) => keysOf(each).length > 0);
  return (
    <Dialog title="Keyboard shortcuts">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
      <div className="shortcut-sheet" tabIndex={0}>
        {ORDER.map((heading) => (
          <Section key={heading} title={heading}>
            <dl>
              {shortcuts
                .filter(({ group }) => group === heading)
                .map((shortcut) => (
                  <div key={shortcut.label} className="row">
                    <dt className="grow">{shortcut.label}</dt>
                    <dd>
                      <KeyCaps keys={keysOf(shortcut)} />
                    </dd>
                  </div>
                ))}
            </dl>
          </Section>
        ))}
      </div>
    </Dialog>
  );
}
