import { Pencil, Pin, PinOff } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { TITLE_LENGTH, type Session } from '#shared/model/session.ts';
import { call } from '../api/client.ts';
import { useCommands } from '../commands/registry.ts';
import { IconButton } from '../ui/Button.tsx';
import { showError } from '../ui/toasts.ts';

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

export function SessionTitle({ session: { id, title, pinned } }: { session: Session }): ReactNode {
  const [editing, setEditing] = useState(false);
  const pin = (): void => void call('sessions.pin', { id, pinned: !pinned }).catch(showError);
  useCommands({ rename: () => setEditing(true), pin });
  const finish = (typed: string): void => {
    setEditing(false);
    if (typed !== title) call('sessions.rename', { id, title: typed }).catch(showError);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    event.stopPropagation();
    if (event.key === 'Escape') event.currentTarget.value = title;
    event.currentTarget.blur();
    document.querySelector<HTMLElement>('[role=listbox]')?.focus();
  };

  if (editing) {
    return (
      <>
        <h1 className="visually-hidden">{title}</h1>
        <input
          ref={selectAll}
          className="input title-input"
          aria-label="Title"
          placeholder="Leave it empty for the agent’s own title"
          maxLength={TITLE_LENGTH}
          defaultValue={title}
          onBlur={(event) => finish(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </>
    );
  }
  return (
    <>
      <h1 className="truncate" title={title}>
        {title}
      </h1>
      <span className="title-actions">
        <IconButton icon={Pencil} label="Rename" onClick={() => setEditing(true)} />
        <IconButton
          icon={pinned ? PinOff : Pin}
          label={pinned ? 'Unpin' : 'Pin to the top of the list'}
          onClick={pin}
        />
      </span>
    </>
  );
}
