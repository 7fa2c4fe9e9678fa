// oxlint-disable jsx-a11y/prefer-tag-over-role -- A native select can be neither virtual nor laid out.
// oxlint-disable jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- The list holds focus for its options.
import type { VirtualItem } from '@tanstack/react-virtual';
import { useId, type ReactNode } from 'react';
import { moveByKey, takeFocus } from './lists.ts';

export interface OptionLook {
  key: string;
  className: string;
  content: ReactNode;
  state?: string;
}

interface ListboxProps {
  label: string;
  count: number;
  height: number;
  slots: VirtualItem[];
  /** -1 for none. */
  selected: number;
  onSelect: (index: number) => void;
  /** Null for a row that is not loaded yet. */
  optionAt: (index: number) => OptionLook | null;
  takesFocus?: boolean | undefined;
}

/** The rows in view of a virtual list, with one selection that follows the keyboard. */
export function Listbox({
  label,
  count,
  height,
  slots,
  selected,
  onSelect,
  optionAt,
  takesFocus,
}: ListboxProps): ReactNode {
  const id = useId();
  const options = slots.flatMap((slot) => {
    const option = optionAt(slot.index);
    return option ? { slot, ...option } : [];
  });
  return (
    <div
      ref={takesFocus ? takeFocus : undefined}
      role="listbox"
      className="virtual"
      style={{ height }}
      tabIndex={0}
      aria-label={label}
      aria-busy={options.length === 0}
      aria-activedescendant={
        options.some(({ slot }) => slot.index === selected) ? `${id}-${selected}` : undefined
      }
      onKeyDown={(event) => moveByKey(event, selected, count, onSelect)}
    >
      {options.map(({ slot: { index, start, size }, key, className, content, state }) => (
        <div
          key={key}
          id={`${id}-${index}`}
          role="option"
          className={`selectable ${className}`}
          style={{ top: start, height: size }}
          aria-selected={index === selected}
          aria-posinset={index + 1}
          aria-setsize={count}
          data-state={state}
          onClick={() => onSelect(index)}
        >
          {content}
        </div>
      ))}
    </div>
  );
}
