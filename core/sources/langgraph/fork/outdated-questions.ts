import { sameJson } from '#shared/json.ts';
import { readPayload } from '../answers/payloads.ts';
import { openCalls } from '../decode/messages.ts';
import { outcomesOf, type Interrupt } from '../decode/outcomes.ts';
import type { WriteRow } from '../decode/rows.ts';
import type { Snapshot } from '../decode/snapshots.ts';
import type { Draft } from '../edit/draft.ts';

/**
 * The rows of the questions that a fork must not copy. A node words its question from the values that it has, and
 * would take an answer to the old wording for the edited ones. The fork asks anew when it runs.
 */
export function outdatedQuestions(writes: WriteRow[], starts: Snapshot[], { edited }: Draft): Set<WriteRow> {
  // No edit changes a call of the model's, but a node may run the copy of it that it keeps in the state.
  const unchanged = edited.has('state') ? [] : starts.flatMap(({ messages }) => openCalls(messages));
  const stillHolds = (interrupt: Interrupt): boolean => {
    const { calls } = readPayload(interrupt);
    return (
      calls.length > 0 &&
      calls.every((call) =>
        unchanged.some(({ name, args }) => name === call.name && sameJson(args, call.arguments)),
      )
    );
  };
  const asked = edited.size === 0 ? [] : outcomesOf(writes).flatMap(({ interrupts }) => interrupts);
  return new Set(asked.flatMap((interrupt) => (stillHolds(interrupt) ? [] : interrupt.row)));
}
