import { asArray, asObject, asString, isJsonObject, type Json } from '#shared/json.ts';
import { writtenMessages, type Message } from './messages.ts';
import { ERROR, INTERRUPT, isOutput, NO_TASK, RESUME, type WriteRow } from './rows.ts';
import { decodeValue } from './values.ts';

export interface Interrupt {
  /** The same at every level of subgraph that it passes through. */
  id: string;
  /** The namespace of the task that raised it, which releases before 0.6 store in place of an id. */
  place: string | undefined;
  value: Json;
  responseSchema: Json;
  row: WriteRow;
  /** Written by a JS version that stores one bare interrupt a row. */
  bare: boolean;
}

/** What one task has written on a checkpoint. */
export interface TaskOutcome {
  taskId: string;
  outputs: WriteRow[];
  interrupts: Interrupt[];
  /** The row of all its answers so far. */
  resume: WriteRow | undefined;
  answers: Json[];
  /** Set if its last attempt threw. */
  error: string | null;
}

function interruptsIn(row: WriteRow): Interrupt[] {
  const { value: stored = [] } = decodeValue(row);
  return (Array.isArray(stored) ? stored : [stored])
    .map(asObject)
    .map(({ id, ns, value = null, response_schema }) => {
      const place = asArray(ns).join('|') || undefined;
      return {
        id: asString(id) ?? place ?? JSON.stringify(value),
        place,
        value,
        responseSchema: response_schema ?? null,
        row,
        bare: !Array.isArray(stored),
      };
    });
}

function errorText(row: WriteRow): string {
  const { value, unreadable } = decodeValue(row);
  if (unreadable !== undefined) return `An error that cannot be read: ${unreadable}`;
  if (!isJsonObject(value)) return asString(value) ?? JSON.stringify(value);
  return [asString(value.name), asString(value.message)].filter(Boolean).join(': ') || JSON.stringify(value);
}

export function outcomeOf(taskId: string, writes: WriteRow[]): TaskOutcome {
  const rows = writes.filter((write) => write.taskId === taskId);
  const resume = rows.findLast(({ channel }) => channel === RESUME);
  // A later attempt leaves the error's row behind.
  const last = rows.findLast(({ channel }) => channel !== RESUME && channel !== '__error_source_node__');
  return {
    taskId,
    outputs: rows.filter(isOutput),
    interrupts: rows.filter(({ channel }) => channel === INTERRUPT).flatMap(interruptsIn),
    resume,
    answers: resume ? asArray(decodeValue(resume).value) : [],
    error: last?.channel === ERROR ? errorText(last) : null,
  };
}

export function outcomesOf(writes: WriteRow[]): TaskOutcome[] {
  return [...Map.groupBy(writes, ({ taskId }) => taskId)]
    .filter(([taskId]) => taskId !== NO_TASK)
    .map(([taskId, rows]) => outcomeOf(taskId, rows));
}

export function isFinished({ outputs }: TaskOutcome): boolean {
  return outputs.length > 0;
}

/** What the finished tasks of a paused step have added. It joins the state when the rest have finished. */
export function finishedMessages(outcomes: TaskOutcome[], channel: string | null): Message[] {
  return outcomes.flatMap((outcome) => messagesWrittenBy(outcome, channel));
}

export function messagesWrittenBy({ outputs }: TaskOutcome, channel: string | null): Message[] {
  return outputs
    .filter((write) => write.channel === channel)
    .flatMap((write) => writtenMessages(decodeValue(write).value ?? []));
}
