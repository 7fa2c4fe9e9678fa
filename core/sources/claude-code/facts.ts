import type { SessionFacts } from '#core/library/contract/updates.ts';
import { asNumber, asObject, asString } from '#shared/json.ts';
import type { Field, Notice } from '#shared/model/field.ts';
import type { SessionStatus } from '#shared/model/session.ts';
import { oneLine } from '#shared/visible-text.ts';
import { textOf, type EntryKind, type TranscriptEntry } from './entry.ts';
import { slugOf } from './layout.ts';
import type { ActiveProcess } from './processes.ts';
import type { Facts, Identity, Meta, TranscriptState } from './state.ts';
import { commandText } from './tags.ts';
import { noteTitle, titleOf } from './titles.ts';

const ERROR_LENGTH = 1000;
const EXIT = /^\/(exit|quit)(\s|$)/;
const WORK = new Set<EntryKind>(['prompt', 'command', 'notification', 'summary', 'unknown']);

/** The session that a line was copied from, if it is not this one. */
export function copiedFrom({ value }: TranscriptEntry, { session, agent }: Identity): string | undefined {
  const from = asString(asObject(value.forkedFrom).sessionId ?? value.requestSessionId ?? value.sessionId);
  return agent === null && from !== session ? from : undefined;
}

function statusAfter(
  { kind, message, blocks }: TranscriptEntry,
  before: SessionStatus,
): SessionStatus | undefined {
  if (kind === 'failure') return 'failed';
  if (kind === 'interruption') return 'halted';
  if (kind === 'local') {
    const exits = EXIT.test(commandText(textOf(blocks)));
    if (before === 'idle' || before === 'completed') return exits ? 'completed' : 'idle';
    return exits && before === 'running' ? 'halted' : undefined;
  }
  if (kind === 'command') return textOf(blocks).includes('<bash-input>') ? 'idle' : 'running';
  if (kind === 'prompt' || kind === 'results' || kind === 'notification') return 'running';
  if (kind !== 'response') return undefined;
  // Release 2.0 writes most lines before it knows why the response stops.
  const ended = message.stop_reason ? message.stop_reason !== 'tool_use' : blocks.at(-1)?.type === 'text';
  return ended ? 'idle' : 'running';
}

/** Claude Code's own fork goes on adding to its parent's total, and it guesses the price of a model that it does not know. */
function ownCost({ forkedFrom }: Facts, { value }: TranscriptEntry): number | undefined {
  const isInherited = forkedFrom && (asNumber(value.startTime) ?? 0) <= (forkedFrom.at ?? Infinity);
  return isInherited || value.hasUnknownModelCost === true ? undefined : asNumber(value.totalCostUSD);
}

export function noteBookkeeping(facts: Facts, entry: TranscriptEntry): void {
  const { value } = entry;
  if (entry.kind === 'bookkeeping') noteTitle(facts, entry);
  if (value.type === 'permission-mode') facts.permissionMode = asString(value.permissionMode);
  if (value.type !== 'cost-state') return;
  // It is written when the program exits.
  if (facts.status === 'idle') facts.status = 'completed';
  facts.recordedCost = ownCost(facts, entry);
}

function noteSetting(facts: Facts, { value, at }: TranscriptEntry, slug: string | undefined): void {
  // A `cd` changes `cwd` too, but the session resumes in the folder that its project is named after.
  const cwd = asString(value.cwd);
  if (cwd && cwd !== facts.cwd && (!facts.cwd || slugOf(cwd) === slug)) facts.cwd = cwd;
  if (value.gitBranch && value.gitBranch !== 'HEAD') facts.branch = asString(value.gitBranch);
  facts.version = asString(value.version) ?? facts.version;
  facts.entrypoint = asString(value.entrypoint) ?? facts.entrypoint;
  facts.permissionMode = asString(value.permissionMode) ?? facts.permissionMode;
  if (at === null) return;
  facts.startedAt ??= at;
  facts.lastActivityAt = Math.max(at, facts.lastActivityAt ?? 0);
}

function noteSubagent(facts: Facts, { value, blocks }: TranscriptEntry): void {
  const [agent, call] = [asString(asObject(value.toolUseResult).agentId), asString(blocks[0]?.tool_use_id)];
  if (agent && call && !facts.started?.some((known) => known.agent === agent))
    (facts.started ??= []).push({ agent, call });
}

/** The lines of a subagent inside the file tell only when and where the session ran. */
export function noteEntry(
  { facts, place }: TranscriptState,
  identity: Identity,
  entry: TranscriptEntry,
  { step, isInline }: { step: string; isInline: boolean },
): void {
  const { kind, blocks, message, at } = entry;
  noteSetting(facts, entry, place?.slug);
  if (kind === 'warm-up') facts.warmedUp = true;
  if (WORK.has(kind) || (kind === 'response' && !facts.warmedUp)) facts.hasWork = true;
  // The total is out of date until the next exit.
  if (kind === 'response') facts.recordedCost = undefined;
  if (isInline) return;

  const from = copiedFrom(entry, identity);
  if (from) facts.forkedFrom = { session: from, step, at };
  const status = statusAfter(entry, facts.status);
  // Nothing runs in a copy until it is resumed.
  if (status) facts.status = from && status === 'running' ? 'idle' : status;
  noteTitle(facts, entry);
  if (kind === 'failure') facts.error = oneLine(textOf(blocks), ERROR_LENGTH);
  if (kind === 'results') noteSubagent(facts, entry);
  if (kind === 'boundary' && at !== null) (facts.compactions ??= []).push({ step, at });
  if (kind === 'response') facts.model = asString(message.model) ?? facts.model;
}

function fieldsOf(facts: Facts, meta: Meta | null): Field[] {
  const undercounted = 'A lower bound: the transcript does not have all output tokens';
  const fields = [
    ['agentType', 'Agent type', meta?.type],
    ['version', 'Version', facts.version],
    ['entrypoint', 'Started from', facts.entrypoint],
    ['permissionMode', 'Permission mode', facts.permissionMode],
    ['usage', 'Token counts', facts.undercounted && undercounted],
  ] as const;
  return fields.flatMap(([name, label, value]) =>
    value ? { name, label, value, group: 'Claude Code', format: 'text' } : [],
  );
}

function noticesOf({ status, error }: Facts, waitingFor: string | null): Notice[] {
  if (waitingFor !== null)
    return [
      {
        tone: 'warning',
        title: 'Waiting in Claude Code',
        text: `It is waiting for your answer: ${waitingFor}.`,
      },
    ];
  return status === 'failed' ? [{ tone: 'error', title: 'The last request failed', text: error ?? '' }] : [];
}

/** The session's facts, except its lineage, which depends on other transcripts. */
export function describeSession(
  { facts, identity, outline, place }: TranscriptState,
  meta: Meta | null,
  active: ActiveProcess | undefined,
): SessionFacts {
  const { cwd, branch, model, startedAt, lastActivityAt } = facts;
  const written = identity?.agent && facts.status === 'idle' ? 'completed' : facts.status;
  // A process that waits between turns only has a menu open, and asks for no answer.
  const waitingFor = (written === 'running' && active?.waitingFor) || null;
  const busyProcess = active?.waitingFor === null ? active.pid : null;
  return {
    title: titleOf(facts, identity, meta),
    cwd,
    branch,
    model,
    startedAt,
    lastActivityAt,
    status: waitingFor ? 'waiting' : busyProcess ? 'running' : written,
    busyProcess,
    onlyCommands: !facts.hasWork,
    recordedCost: facts.recordedCost ?? null,
    head: (outline.own.step ?? outline.inline?.step)?.id,
    fields: fieldsOf(facts, meta),
    notices: noticesOf(facts, waitingFor),
    address: place,
  };
}
