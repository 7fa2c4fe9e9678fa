import { asString } from '#shared/json.ts';
import type { EntryKind, TranscriptEntry } from './entry.ts';
import { continues, noteResponseLine, openResponse } from './responses.ts';
import type { Lane, OutlineState } from './state.ts';

const RECENT_LINES = 16;
const MAX_OPEN_CALLS = 256;
/** In place of a step, for the lines that come before the first. Their children have no parent. */
const BEFORE_START = '';
const OPENS_STEP = new Set<EntryKind>([
  'prompt',
  'warm-up',
  'command',
  'local',
  'caveat',
  'notification',
  'response',
  'failure',
  'boundary',
  'summary',
]);

export interface Placement {
  step: string;
  lane: Lane;
  /** Set when the line opens the step. */
  opened?: { parent: string | null };
  /** The names of the calls that the line answers, by call id. */
  answered?: Map<string, string>;
}

export function emptyOutline(isSubagent: boolean): OutlineState {
  const lane = (): Lane => ({ step: null, response: null, recent: [], open: [] });
  return { own: lane(), inline: isSubagent ? null : lane() };
}

/** Hooks and the like write lines before the conversation has started. */
export function canStart({ kind, uuid }: TranscriptEntry): boolean {
  return uuid !== null && (OPENS_STEP.has(kind) || kind === 'results' || kind === 'unknown');
}

function recentStep({ recent }: Lane, uuid: string | null): string | undefined {
  return recent.findLast((line) => line[0] === uuid)?.[1];
}

function callAnsweredBy({ open }: Lane, { kind, blocks }: TranscriptEntry): string | undefined {
  if (kind !== 'results') return undefined;
  return open.findLast(({ call }) => blocks.some((block) => block.tool_use_id === call))?.step;
}

export function hasOpenCalls({ open }: Lane, step: string): boolean {
  return open.some((call) => call.step === step);
}

function stepContinuedBy(
  { step, recent, response }: Lane,
  entry: TranscriptEntry,
  parent: string | null,
): string | null {
  const { kind } = entry;
  if (kind === 'response' && response?.step === step?.id && response && continues(response, entry, true))
    return response.step;
  const isCommand = kind === 'command' || kind === 'local';
  if (isCommand && step?.kind === 'caveat' && recent.at(-1)?.[0] === step.id) return step.id;
  if (kind === 'summary' && step?.kind === 'boundary' && parent === step.id) return step.id;
  return OPENS_STEP.has(kind) ? null : parent;
}

function noteResponse(lane: Lane, entry: TranscriptEntry, { step, opened }: Placement): void {
  const last = lane.response;
  const isNew = !last || (opened && (last.step === opened.parent || !continues(last, entry, false)));
  lane.response = isNew ? openResponse(entry, step, last) : last;
  noteResponseLine(lane.response, entry, step);
  for (const { type, id, name } of entry.blocks) {
    if (type !== 'tool_use' || typeof id !== 'string') continue;
    if (lane.open.push({ call: id, name: asString(name) ?? '', step }) > MAX_OPEN_CALLS) lane.open.shift();
  }
}

function closeCalls(lane: Lane, { blocks }: TranscriptEntry): Map<string, string> {
  const answered = new Map<string, string>();
  lane.open = lane.open.filter(({ call, name }) => {
    if (blocks.some((block) => block.tool_use_id === call)) answered.set(call, name);
    return !answered.has(call);
  });
  if (lane.response) lane.response.answered = !hasOpenCalls(lane, lane.response.step);
  return answered;
}

/**
 * Sorts lines into steps: a prompt, a compaction, or a response with its tool results. A line nearly always
 * follows a recent one, so only those are saved. A rewind needs `index`, which has every line so far.
 */
export class Outline {
  readonly #state: OutlineState;
  /** Null for an outline that was taken up in the middle of a file. */
  index: Map<string, string> | null;

  constructor(state: OutlineState) {
    this.#state = state;
    this.index = this.hasStarted ? null : new Map();
  }

  get hasStarted(): boolean {
    return Boolean(this.#state.own.step ?? this.#state.inline?.step);
  }

  /** Whether the line follows an old one, or may itself be an old one that was written again. */
  looksBack(entry: TranscriptEntry): boolean {
    const { uuid, parent, at, kind } = entry;
    const lane = this.#laneOf(entry);
    if (uuid === null) return false;
    if (recentStep(lane, uuid) !== undefined) return true;
    if (kind === 'response' && at !== null && at < (lane.step?.at ?? 0)) return true;
    return recentStep(lane, parent) === undefined && callAnsweredBy(lane, entry) === undefined;
  }

  /** Null for bookkeeping, or a line that is already in the file. An `early` one belongs to the first step. */
  place(entry: TranscriptEntry): Placement | 'early' | null {
    const { uuid, kind, at } = entry;
    const lane = this.#laneOf(entry);
    if (kind === 'bookkeeping') return null;
    const far = this.looksBack(entry) ? this.index : null;
    if (uuid !== null && far?.has(uuid)) return null;
    if (!this.hasStarted && !canStart(entry)) {
      if (uuid !== null) this.#remember(lane, uuid, BEFORE_START);
      return 'early';
    }
    if (uuid === null) return lane.step && { step: lane.step.id, lane };

    // A line whose parent was lost, as to a bad line, most likely follows the line before it.
    const found = entry.parent && (recentStep(lane, entry.parent) ?? far?.get(entry.parent) ?? lane.step?.id);
    const parent = found || null;
    const step = callAnsweredBy(lane, entry) ?? stepContinuedBy(lane, entry, parent);
    const placement: Placement = step === null ? { step: uuid, lane, opened: { parent } } : { step, lane };
    if (step === null) lane.step = { id: uuid, kind, at };
    if (kind === 'response') noteResponse(lane, entry, placement);
    if (kind === 'results') placement.answered = closeCalls(lane, entry);
    this.#remember(lane, uuid, kind === 'results' ? (parent ?? placement.step) : placement.step);
    return placement;
  }

  #laneOf({ value }: TranscriptEntry): Lane {
    return (value.isSidechain === true && this.#state.inline) || this.#state.own;
  }

  #remember({ recent }: Lane, uuid: string, step: string): void {
    this.index?.set(uuid, step);
    if (recent.push([uuid, step]) > RECENT_LINES) recent.shift();
  }
}
