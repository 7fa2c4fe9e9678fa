import { StepbackError } from '#shared/errors.ts';
import { asObject, asString, parseJsonOrText, type JsonObject } from '#shared/json.ts';
import { plainMessageSlot } from '../kit/json-folder/plain-messages.ts';
import type { ResultSlot, Slots } from '../slots.ts';
import { checkpointSchema } from './checkpoint.ts';
import { resultsOf } from './format.ts';

/** They change the document in place. A result that is a value, and not text, is edited as JSON. */
export function slotsOf(document: JsonObject): Slots {
  const results = resultsOf(checkpointSchema.parse(document)).map(({ name, value, digest }): ResultSlot => ({
    callId: `result-${digest}`,
    tool: name,
    text: asString(value) ?? JSON.stringify(value),
    put(text) {
      const next = typeof value === 'string' ? text : parseJsonOrText(text);
      if (typeof value !== 'string' && next === text)
        throw new StepbackError(
          'invalid',
          `The result of ${name} is a JSON value, so its edit must be valid JSON.`,
        );
      document.tool_results = { ...asObject(document.tool_results), [name]: next };
    },
  }));
  return {
    message: plainMessageSlot(document.messages),
    results,
    state: { value: document.state ?? null, put: (value) => (document.state = value) },
  };
}
