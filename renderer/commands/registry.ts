import { useEffect, useEffectEvent } from 'react';
import { IN_BROWSER } from '../api/client.ts';
import { COMMANDS, type CommandId, type CommandLook } from './catalog.ts';
import { nameOfPress } from './keys.ts';

export const IS_MAC = navigator.platform.startsWith('Mac');

/** What can be done now. A view adds its commands for as long as it is on screen. */
const actions = new Map<CommandId, () => void>();

export function keysOf({ keys = [], desktopKeys }: CommandLook): string[] {
  return IN_BROWSER && desktopKeys ? [] : keys;
}

export function availableCommands(): typeof COMMANDS {
  return COMMANDS.filter(({ id }) => actions.has(id));
}

export function runCommand(id: CommandId): void {
  actions.get(id)?.();
}

/** A command that is false or null cannot be used just now. */
export function useCommands(commands: Partial<Record<CommandId, (() => void) | false | null>>): void {
  const run = useEffectEvent((id: CommandId) => {
    const action = commands[id];
    if (action) action();
  });
  const usable = Object.entries(commands)
    .flatMap(([id, action]) => (action ? id : []))
    .join();
  useEffect(() => {
    const ids = usable.split(',').filter(Boolean) as CommandId[];
    for (const id of ids) actions.set(id, () => run(id));
    return () => ids.forEach((id) => actions.delete(id));
  }, [usable]);
}

export function runCommandForKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector('dialog[open]')) return;
  const pressed = nameOfPress(event, IS_MAC);
  const isTyping =
    event.target instanceof Element &&
    event.target.closest('form, textarea, select, input:not([type=checkbox])');
  // On macOS, Option and an arrow moves by a word.
  if (isTyping && !pressed.startsWith('Mod+') && (IS_MAC || !pressed.startsWith('Alt+'))) return;
  const command = availableCommands().find((each) => !each.listensItself && keysOf(each).includes(pressed));
  if (!command) return;
  event.preventDefault();
  runCommand(command.id);
}
