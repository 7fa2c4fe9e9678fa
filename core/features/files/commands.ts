// The commands that may have changed what neither a recorded edit nor a snapshot shows.
import { stepsWithTools, type Place } from '#core/library/read/files.ts';
import { readItems } from '#core/library/read/step-content.ts';
import type { ShellCommand } from '#shared/model/files.ts';
import type { Item } from '#shared/model/item.ts';
import { oneLine } from '#shared/visible-text.ts';
import type { Changes } from './changes.ts';
import { placedSubagents, type Reader } from './recorded-edits.ts';
import { isInScope, placeOf, scopeOf } from './scope.ts';

const MOST_COMMANDS = 100;
const MOST_STEPS_READ = 2000;
const COMMAND_LENGTH = 300;
const READER = /^\s*(cat|cd|echo|grep|head|ls|pwd|tail|wc|which|git (diff|log|show|status))(\s|$)/;

/** It only shortens a list of hints, so anything in doubt stays. */
function onlyReads(command: string): boolean {
  return !/[>`(]|--output/.test(command) && command.split(/[|;&\n]+/).every((part) => READER.test(part));
}

function commandsIn(items: Item[]): string[] {
  const denied = new Set(
    items.map((item) => item.kind === 'tool-result' && item.outcome === 'denied' && item.callId),
  );
  return items.flatMap((item) => {
    const action =
      item.kind === 'tool-call' && !item.carried && !denied.has(item.callId) ? item.action : undefined;
    return action?.type === 'shell' && !onlyReads(action.command)
      ? oneLine(action.command, COMMAND_LENGTH)
      : [];
  });
}

/** The latest first, and then those of subagents. */
export async function listCommands(
  { library, pace }: Reader,
  { scope, coverage: { last, gaps } }: Changes,
): Promise<{ rows: ShellCommand[]; more: boolean }> {
  const isUnseen = (place: Place): boolean => isInScope(scope, place) && (!last || gaps.has(place.position));
  const delegated = placedSubagents(library, scope.session)
    .filter(({ place }) => (place ? isUnseen(place) : scope.isWhole && !last))
    .map(({ agent }) => scopeOf(library, { id: agent.id }));
  const rows: ShellCommand[] = [];
  let read = 0;
  for (const each of [scope, ...delegated.reverse()]) {
    const steps = stepsWithTools(library, each, MOST_STEPS_READ + 1);
    for (const step of steps) {
      if (rows.length >= MOST_COMMANDS || read++ === MOST_STEPS_READ) return { rows, more: true };
      const commands = (each === scope ? isUnseen : each.isOnLine)(step)
        ? commandsIn(readItems(library, step))
        : [];
      for (const command of commands.reverse())
        rows.push({ sessionId: each.session.id, step: placeOf(step), command });
      await pace();
    }
  }
  return { rows, more: false };
}
