import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { COMMANDS, type CommandId } from './catalog.ts';
import { keyCaps } from './keys.ts';
import { IS_MAC, runCommand } from './registry.ts';

/** An icon that runs a command, and tells its key. */
export function CommandButton({
  id,
  icon: Icon,
  disabled,
}: {
  id: CommandId;
  icon: LucideIcon;
  disabled?: boolean;
}): ReactNode {
  const { label = id, keys: [keys] = [] } = COMMANDS.find((command) => command.id === id) ?? {};
  return (
    <button
      type="button"
      className="button quiet icon-only"
      aria-label={label}
      title={keys ? `${label} (${keyCaps(keys, IS_MAC).join('+')})` : label}
      disabled={disabled}
      onClick={() => runCommand(id)}
    >
      <Icon />
    </button>
  );
}
