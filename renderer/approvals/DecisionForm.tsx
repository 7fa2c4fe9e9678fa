import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { ApproveButton } from '../commands/ApproveButton.tsx';
import { Button } from '../ui/Button.tsx';
import { Callout } from '../ui/Callout.tsx';
import { HARMLESS } from '../ui/Steady.tsx';
import { enterForm } from '../ui/filling-in.ts';
import { isInView } from '../ui/in-view.ts';
import { changeDrafts, type FormPlace } from './drafts.ts';

interface DecisionFormProps {
  place: FormPlace;
  submitLabel: string;
  /** Null while there is nothing valid to send. */
  onSubmit: (() => void) | null;
  /** Sending it keeps the call from running, so Ctrl+Enter may. Any other form takes the chord. */
  refuses?: boolean;
  /** The user has only just opened it. */
  fresh?: boolean;
  /** The user has been in it before. */
  started: boolean;
  onStart?: () => void;
  onCancel?: () => void;
  children: ReactNode;
}

/** The form stays after its request ends, or the rest of what is being typed would be taken as commands. */
export function DecisionForm(props: DecisionFormProps): ReactNode {
  const { place, submitLabel, refuses, fresh = false, started, onStart, onCancel, children } = props;
  const form = useRef<HTMLFormElement>(null);
  const { ended } = place;
  const onSubmit = ended ? null : props.onSubmit;
  // Someone who walks past it with the keys would type those keys into it.
  const takeFocus = useEffectEvent(() => {
    // A conversation draws a card again as it is scrolled towards.
    if (ended || !form.current || !isInView(form.current.closest('article') ?? form.current)) return;
    if (fresh || (started && !document.activeElement?.matches(':focus-visible')))
      enterForm(form.current, !fresh);
  });
  useEffect(() => takeFocus(), []);
  const leave = ended ? () => changeDrafts(place, null) : onCancel;
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter' && !event.repeat && (event.ctrlKey || event.metaKey))
      form.current?.requestSubmit();
    if (event.key !== 'Escape') return;
    event.preventDefault();
    if (leave) leave();
    else if (event.target instanceof HTMLElement) event.target.blur();
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The keys come from its inputs.
    <form
      ref={form}
      className="decision-form stack"
      data-decides={!ended || undefined}
      data-started={started || undefined}
      onFocus={started ? undefined : onStart}
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        if (refuses) onSubmit?.();
      }}
    >
      {children}
      {ended && (
        <Callout tone="warning" alert>
          This request has ended, so what you entered here was not sent.
        </Callout>
      )}
      <div className="row">
        {refuses ? (
          <Button type="submit" variant="primary" disabled={!onSubmit}>
            {submitLabel}
          </Button>
        ) : (
          <ApproveButton isDefault variant="primary" disabled={!onSubmit} onApprove={() => onSubmit?.()}>
            {submitLabel}
          </ApproveButton>
        )}
        {leave && (
          <Button {...HARMLESS} onClick={leave}>
            {ended ? 'Discard' : 'Cancel'}
          </Button>
        )}
      </div>
    </form>
  );
}
