import { useRef, useState, type ComponentProps, type MouseEvent, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { isSecondClick, useEarlyTap } from '../ui/taps.ts';
import { useSlidUnderPointer } from '../ui/use-slid-under-pointer.ts';
import './approve-chord.ts';
import { APPROVE_KEYS } from './catalog.ts';
import { keyCaps } from './keys.ts';
import { IS_MAC } from './registry.ts';
import './commands.css';

const CHORD = keyCaps(APPROVE_KEYS, IS_MAC).join('+');

interface ApproveButtonProps extends Omit<ComponentProps<typeof Button>, 'type' | 'onClick'> {
  /** The chord presses it from anywhere in its call, form or dialog. Any other must have the focus. */
  isDefault?: boolean;
  onApprove: () => void;
}

/** The button for anything that lets an agent go ahead. It takes one click or the chord, and no key that types. */
export function ApproveButton({ isDefault, onApprove, ...rest }: ApproveButtonProps): ReactNode {
  const { slid, onPointerOver } = useSlidUnderPointer();
  const frame = useRef<HTMLSpanElement>(null);
  const isEarlyTap = useEarlyTap(frame);
  const [hint, setHint] = useState<string | null>(null);
  // `detail` counts clicks: none for any key, one for a pointer or a screen reader, and more for a double click.
  const onClick = (click: MouseEvent): void => {
    const refusal =
      click.detail === 0 ? `Press ${CHORD}` : isEarlyTap(click) ? 'It just moved. Tap again.' : null;
    setHint(refusal);
    if (!refusal && !isSecondClick(click) && !(slid && click.isTrusted)) onApprove();
  };
  return (
    <span ref={frame} className="approve-button">
      <Button
        title={
          slid
            ? 'The page moved this button under your pointer. Move the pointer, then click.'
            : isDefault
              ? CHORD
              : undefined
        }
        {...rest}
        data-approves={isDefault ? 'default' : 'focused'}
        aria-keyshortcuts={APPROVE_KEYS.replace('Mod', IS_MAC ? 'Meta' : 'Control')}
        aria-disabled={slid || undefined}
        onPointerOver={onPointerOver}
        onBlur={() => setHint(null)}
        onClick={onClick}
      />
      {hint && (
        <span className="approve-hint small" role="alert">
          {hint}
        </span>
      )}
    </span>
  );
}
