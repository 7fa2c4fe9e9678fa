import type { CheckpointUpdate, Part, UsageUpdate } from '#core/library/contract/updates.ts';
import { plural } from '#shared/format.ts';
import { asArray, asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { addUsage, totalTokens } from '#shared/model/usage.ts';
import { responseUsage } from '../../kit/responses-usage.ts';
import { forkLength, isCompactionMark, isWebSearch, openCallsAfter } from '../conversation.ts';
import { modelStepFields } from '../fields.ts';
import { itemsOf } from '../items.ts';
import { billingOf, firstUsageKey } from '../usage.ts';
import type { Cursor } from './cursor.ts';
import { eventItems, rowMatcherFor, turnItem } from './events.ts';
import { eventMessage, type JournalRow } from './rows.ts';

export interface ParsedRow extends JournalRow {
  bytes: Buffer;
  value: Json;
}

/** A checkpoint that this pass adds. */
export interface AddedStep {
  update: CheckpointUpdate & { parts: Part[] };
  natives: Json[];
  items: Item[];
}

const TRANSCRIPT_ORDER = 2;
const FIRST_EVENT_ORDER = 3;

const NOT_A_MESSAGE =
  'mobius forks only at a message of the user or the assistant that leaves no tool call unanswered.';
const SUBAGENT = 'mobius cannot open a subagent’s chat on its own. Fork its parent.';

/** A database that was restored from a backup gives its sequences to other rows. */
function partOf({ key, bytes }: ParsedRow, order: number, items: Item[]): Part {
  return { key, order, native: { type: 'json', bytes }, items, keepReplaced: true };
}

/**
 * Makes one step of each new transcript row, under the sequence of the checkpoint that was saved with it.
 * The event journal, which has a counter of its own, gives the steps their times, tokens and errors.
 */
export class Timeline {
  readonly steps: AddedStep[] = [];
  readonly usage: UsageUpdate[] = [];
  /** What happened before the session's first step. */
  readonly sessionParts: Part[] = [];
  /** What this pass adds to the last step of the one before. */
  readonly earlier: AddedStep['update'] | null;

  readonly #cursor: Cursor;
  readonly #rows: ParsedRow[];
  readonly #relation: 'fork' | 'subagent' | null;

  /** It moves `cursor` along as it goes. */
  constructor(cursor: Cursor, rows: ParsedRow[], relation: 'fork' | 'subagent' | null) {
    this.#cursor = cursor;
    this.#rows = rows;
    this.#relation = relation;
    this.earlier = cursor.step === null ? null : { nativeId: cursor.step, parts: [] };
    if (relation && rows[0]?.sequence === 0) this.#addStepsThrough(0);
  }

  build(events: ParsedRow[], executions: ParsedRow[]): void {
    for (const row of events) this.#addEvent(row);
    this.#addStepsThrough(this.#rows.length - 1);
    let index = -1;
    for (const row of executions) {
      while ((this.#rows[index + 1]?.sequence ?? Infinity) <= row.sequence) index++;
      const record = asObject(row.value);
      const parts = (this.steps[index]?.update ?? this.earlier)?.parts ?? this.sessionParts;
      parts.push(partOf(row, Number.MAX_SAFE_INTEGER, [turnItem(record)]));
      this.#cursor.lastOutcome = asString(record.outcome) ?? null;
      this.#cursor.read.executions = row.sequence;
    }
  }

  /** Continues the line with a checkpoint that has this sequence. */
  append(sequence: number, at: number): AddedStep['update'] {
    const reason = this.#relation === 'subagent' ? SUBAGENT : NOT_A_MESSAGE;
    const forkObstacle = this.#cursor.forkable ? null : { reason };
    const nativeId = String(sequence);
    const parent = this.#cursor.head;
    this.#cursor.head = nativeId;
    return { nativeId, parent, order: sequence, at, origin: 'rebuilt', forkObstacle, parts: [] };
  }

  #addStepsThrough(last: number): void {
    const cursor = this.#cursor;
    for (const row of this.#rows.slice(this.steps.length, last + 1)) {
      const natives = asArray(row.value);
      const inherited = this.#relation !== null && row.sequence === 0;
      const items = itemsOf(natives, String(row.sequence), () => inherited);
      cursor.forkable = this.#relation !== 'subagent' && forkLength(natives, cursor.openCalls) > 0;
      cursor.openCalls = openCallsAfter(natives, cursor.openCalls);
      cursor.forkable &&= cursor.openCalls.length === 0;

      const update = this.append(row.sequence, row.at);
      update.parts.push(partOf(row, TRANSCRIPT_ORDER, items));
      if (inherited) {
        update.kind = 'state';
        update.preview = `Inherited ${plural(natives.length, 'item')} from its parent`;
      } else if (natives.some(isCompactionMark)) {
        update.kind = 'compaction';
        update.preview = 'Context compacted';
        update.body = { context: [] };
      }
      cursor.step = update.nativeId;
      cursor.read.transcript = row.sequence;
      this.steps.push({ update, natives, items });
    }
  }

  /** The step that was saved with the event. A model's response begins a new step; any other event may be of the latest. */
  #stepOf(event: JsonObject): AddedStep | undefined {
    const test = rowMatcherFor(event);
    if (!test) return undefined;
    const from = Math.max(0, this.steps.length - (event.type === 'model_step_completed' ? 0 : 1));
    for (let index = from, row = this.#rows[index]; row; row = this.#rows[++index]) {
      if (!test(asArray(row.value), row.sequence)) continue;
      this.#addStepsThrough(index);
      return this.steps[index];
    }
    return undefined;
  }

  #addEvent(row: ParsedRow): void {
    const event = eventMessage(row.value);
    const step = this.#stepOf(event);
    if (step) step.update.at = row.at;
    const update = this.steps.at(-1)?.update ?? this.earlier;
    const part = partOf(row, FIRST_EVENT_ORDER + row.sequence, eventItems(event, row.at));
    (update?.parts ?? this.sessionParts).push(part);

    const cursor = this.#cursor;
    switch (event.type) {
      case 'session_configured':
      case 'model_changed':
        cursor.model = asString(asObject(event.model).model ?? event.model) ?? cursor.model;
        break;
      case 'model_step_completed':
        this.#addModelStep(event, row, step);
        break;
      case 'tool_call_begin':
        cursor.begun.push([asString(event.call_id) ?? '', row.at]);
        break;
      case 'tool_call_end':
        this.#endTool(event, row.at, step);
        break;
      case 'exec_approval_request':
        // A session that is loaded again repeats its request.
        if (cursor.asked?.id !== event.id) cursor.asked = { id: asString(event.id) ?? '', at: row.at };
        break;
      case 'error':
        cursor.lastError = asString(event.message) ?? null;
        if (update) update.error = cursor.lastError;
        break;
    }
  }

  #addModelStep(event: JsonObject, row: ParsedRow, step: AddedStep | undefined): void {
    const [started, completed] = [asNumber(event.started_at_ms), asNumber(event.completed_at_ms)];
    if (step) {
      step.update.body = { ...step.update.body, fields: modelStepFields(event) };
      if (started !== undefined && completed !== undefined) step.update.durationMs = completed - started;
    }
    const { usage, doubt } = responseUsage(asObject(event.outcome).usage);
    if (totalTokens(usage) === 0) return;
    const cursor = this.#cursor;
    const first = firstUsageKey(cursor.ref);
    const key = totalTokens(cursor.explained) === 0 ? first : `${first}/${row.key}`;
    cursor.explained = addUsage(cursor.explained, usage);
    this.usage.push({
      key,
      usage,
      checkpoint: step?.update.nativeId ?? null,
      at: row.at,
      model: cursor.model,
      doubt,
      billing: { ...billingOf(event), webSearches: step?.natives.filter(isWebSearch).length || undefined },
    });
  }

  #endTool(event: JsonObject, at: number, step: AddedStep | undefined): void {
    const began = this.#cursor.begun.find(([callId]) => callId === event.call_id)?.[1];
    this.#cursor.begun = this.#cursor.begun.filter(([callId]) => callId !== event.call_id);
    const result = step?.items.find((item) => item.kind === 'tool-result' && item.callId === event.call_id);
    if (!step || result?.kind !== 'tool-result') return;
    result.name = asString(event.name);
    if (began === undefined) return;
    result.durationMs = at - began;
    step.update.durationMs = Math.max(step.update.durationMs ?? 0, result.durationMs);
  }
}
