import { asArray, asObject, type JsonObject } from '#shared/json.ts';
import { plainMessageSlot } from '../kit/json-folder/plain-messages.ts';
import type { ResultSlot, Slots } from '../slots.ts';
import { checkpointSchema } from './checkpoint.ts';
import { callIdOf } from './steps.ts';

/** They change the document in place. */
export function slotsOf(document: JsonObject): Slots {
  const results = checkpointSchema.parse(document).tool_calls.flatMap((call, index): ResultSlot[] => {
    if (call.result === null) return [];
    const put = (result: string, failed: boolean): void => {
      Object.assign(asObject(asArray(document.tool_calls)[index]), { result, success: !failed });
    };
    return [{ callId: callIdOf(call, index), text: call.result, failed: !call.success, put }];
  });
  return { message: plainMessageSlot(document.messages), results };
}
