// JavaScript's saver sends its writes through a pool. So the answer that a program passes in `Command({ resume })`
// can be saved after the node has used it and asked again, and would then seem to answer that question too.
import { asArray, sameJson } from '#shared/json.ts';
import { endsInOurAnswer } from '../answers/answer-list.ts';
import { NO_TASK, RESUME } from '../decode/rows.ts';
import { decodeValue } from '../decode/values.ts';
import type { SavedWrite } from './saved-rows.ts';

/**
 * Puts a caller's answer first if a task has used it, from the root graph's `head` on. One that replaced another
 * keeps its place, since it may be the same answer to the next question.
 */
export function inOrderOfEffect(writes: SavedWrite[], head: string): SavedWrite[] {
  const answers = writes.flatMap((row) =>
    row.channel === RESUME && row.id >= head && row.type === 'json' && row.bytes
      ? [{ ...row, bytes: row.bytes, row }]
      : [],
  );
  const lastUsed = answers
    .filter((list) => list.taskId !== NO_TASK && !endsInOurAnswer(list))
    .map((list) => asArray(decodeValue(list).value).at(-1));
  const used = answers
    .filter(({ taskId, replaced }) => taskId === NO_TASK && !replaced)
    .filter((given) => lastUsed.some((answer) => sameJson(answer, decodeValue(given).value)))
    .map(({ row }) => row);
  return [...used, ...writes.filter((row) => !used.includes(row))];
}
