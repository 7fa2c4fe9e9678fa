import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import { closeDialog, setDialogBusy } from '../navigation/navigation.ts';
import { IconButton } from './Button.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { isSecondClick } from './taps.ts';

interface DialogProps {
  title: string;
  footer?: ReactNode;
  /** Its work cannot be called off, so it stays to show the outcome. Only `finishDialog` closes it meanwhile. */
  busy?: boolean;
  children: ReactNode;
}

/** The second half of a double click was aimed at whatever opened the dialog, or at the button that was here. */
function dropSecondClick(event: MouseEvent): void {
  if (!isSecondClick(event)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function Dialog({ title, footer, busy, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>('.input') ?? dialog)?.focus();
    return () => dialog?.close();
  }, []);
  useLayoutEffect(() => {
    if (!busy) return;
    setDialogBusy(true);
    return () => setDialogBusy(false);
  }, [busy]);
  return (
    <dialog
      ref={ref}
      className="dialog"
      aria-labelledby={titleId}
      tabIndex={-1}
      onCancel={(event) => {
        event.preventDefault();
        closeDialog();
      }}
      // It is open for as long as it is drawn, although Chromium closes it on a repeated Esc regardless.
      onClose={() => ref.current?.showModal()}
    >
      <div className="bar">
        <h2 id={titleId} className="grow truncate">
          {title}
        </h2>
        <IconButton icon={X} label="Close" disabled={busy} onClick={closeDialog} />
      </div>
      <div className="scroll padded stack">
        <ErrorBoundary>{children}</ErrorBoundary>
      </div>
      {footer && <footer onClickCapture={dropSecondClick}>{footer}</footer>}
    </dialog>
  );
}
