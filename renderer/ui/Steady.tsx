import { useEffect, useState, type ComponentProps, type ReactNode, type SyntheticEvent } from 'react';

/** Longer than it takes to notice a change and hold back a key or a click. */
const SETTLE_MS = 500;

function ignore(event: SyntheticEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Controls that take nothing for a moment after they appear, and after each change of `layout`. What was
 * pressed in that moment was aimed at whatever was there before.
 */
export function Steady({
  layout = '',
  ...rest
}: { layout?: string } & ComponentProps<'fieldset'>): ReactNode {
  const [settled, setSettled] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(layout), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [layout]);
  const guard = settled !== layout && {
    'aria-disabled': true,
    onClickCapture: ignore,
    onSubmitCapture: ignore,
  };
  return <fieldset {...rest} {...guard} />;
}
