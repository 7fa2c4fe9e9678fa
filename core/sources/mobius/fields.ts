import { NOT_RECORDED, plural } from '#shared/format.ts';
import type { Json, JsonObject } from '#shared/json.ts';
import type { Field, FieldFormat } from '#shared/model/field.ts';
import { usageOf } from './usage.ts';

type Row = [name: string, label: string, format: FieldFormat];

const GROUPS: Record<string, Row[]> = {
  'In progress': [
    ['pending_approval', 'Pending approval', 'json'],
    ['pending_tools', 'Pending tools', 'json'],
    ['pending_messages', 'Pending messages', 'json'],
    ['pending_input', 'Pending input', 'json'],
    ['active_execution', 'Active execution', 'json'],
    ['active_model_step', 'Active model step', 'json'],
  ],
  Context: [
    ['context', 'Context', 'text'],
    ['context_epoch', 'Context epoch', 'count'],
    ['compaction_count', 'Compaction count', 'count'],
    ['last_context_rewrite', 'Last context rewrite', 'json'],
    ['context_model_route', 'Context model route', 'code'],
    ['delivered_once', 'Delivered once', 'json'],
  ],
  Usage: [
    ['total_usage', 'Total usage', 'usage'],
    ['last_usage', 'Last usage', 'usage'],
    ['execution_stats', 'Execution stats', 'json'],
  ],
  Checkpoint: [
    ['session_id', 'Session id', 'code'],
    ['sequence', 'Sequence', 'count'],
    ['version', 'Version', 'count'],
    ['model_route', 'Model route', 'code'],
    ['first_user_message', 'First user message', 'text'],
    ['catalog_visible', 'Catalog visible', 'text'],
    ['session_context', 'Session context', 'json'],
    ['metadata', 'Metadata', 'json'],
  ],
};

const KNOWN = new Set(Object.values(GROUPS).flatMap((rows) => rows.map(([name]) => name)));

/** The keys that some known version of mobius writes. */
export function isKnownKey(name: string): boolean {
  return KNOWN.has(name);
}

function shown(value: Json, format: FieldFormat): Pick<Field, 'value' | 'format'> {
  if (format !== 'usage' || value === null) return { value, format };
  const usage = usageOf(value);
  return usage ? { value: { ...usage }, format } : { value: NOT_RECORDED, format: 'text' };
}

/** Every key that the checkpoint has, those of a version that we do not know included. */
export function checkpointFields(checkpoint: JsonObject, contextLength: number): Field[] {
  // The items are the step's context. Repeating them here would store the conversation again.
  const json: JsonObject = { ...checkpoint, context: plural(contextLength, 'item') };
  const others = Object.keys(json).flatMap((name): Row[] => (KNOWN.has(name) ? [] : [[name, name, 'json']]));
  return Object.entries({ ...GROUPS, Other: others }).flatMap(([group, rows]) =>
    rows.flatMap(([name, label, format]) => {
      const value = json[name];
      return value === undefined ? [] : [{ name, label, group, ...shown(value, format) }];
    }),
  );
}

/** From a `model_step_completed` event. */
export function modelStepFields(event: JsonObject): Field[] {
  const rows: Row[] = [
    ['turn_id', 'Turn', 'code'],
    ['step_index', 'Step in the turn', 'count'],
    ['model_step_id', 'Model step id', 'code'],
  ];
  return rows.map(([name, label, format]) => ({
    name,
    label,
    group: 'Model step',
    format,
    value: event[name] ?? null,
  }));
}
