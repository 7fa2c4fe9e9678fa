import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';

interface DecisionFormProps {
  submitLabel: string;
  /** Null while there is nothing valid to send. */
  onSubmit: (() => void) | null;
  /** Given for a form that the user opened, which takes the keyboard. */
  onCancel?: () => void;
  children: ReactNode;
}

export function DecisionForm({ submitLabel, onSubmit, onCancel, children }: DecisionFormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const opened = onCancel !== undefined;
  useEffect(() => {
    if (!opened) return;
    form.current?.querySelector<HTMLElement>('.input')?.focus();
    form.current?.scrollIntoView({ block: 'nearest' });
  }, [opened]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.repeat && (event.ctrlKey || event.metaKey))
      form.current?.requestSubmit();
    if (event.key === 'Escape') onCancel?.();
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The keys come from its inputs.
    <form
      ref={form}
      className="decision-form stack"
      data-decides={opened || undefined}
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.();
      }}
    >
      {children}
      <div className="row">
        <Button type="submit" variant="primary" disabled={!onSubmit}>
          {submitLabel}
        </Button>
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      </div>
    </form>
  );
}
