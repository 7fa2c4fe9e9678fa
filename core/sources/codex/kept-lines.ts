// Puts rollout files together again from what the library keeps.
import { decodeText } from '#core/io/text.ts';
import type { History, KeptRecord } from '#core/library/contract/history.ts';
import { StepbackError } from '#shared/errors.ts';
import { asObject, asString, parseJson, type JsonObject } from '#shared/json.ts';
import { EditedLines } from '../kit/transcript/edited-lines.ts';
import type { FindKept, KeptFile } from '../kit/transcript/format.ts';
import type { Line } from '../kit/transcript/write.ts';
import { fileName, folderOf } from './layout.ts';
import { rolloutIdentity, titlesState } from './state.ts';
import type { Address, KeptRollout } from './threads.ts';

/** One rollout that needs no other, unless the library never had its start. */
export interface WholeRollout {
  header: KeptRecord;
  /** The header must lose its `history_base`, because `records` now hold those lines. */
  absorbsBase: boolean;
  records: KeptRecord[];
}

export function addressOf(history: History): Address {
  return (history.address as Address | null) ?? { rollouts: [], alone: false };
}

/** The header and whatever else comes before the rollout's first step. */
function leadingRecords(history: History, { rollout, headerOrder, firstStep }: KeptRollout): KeptRecord[] {
  // A file that was rewritten leaves the leading lines of its earlier form behind.
  // A session that was imported in part may lack the step.
  const hasStep = history.checkpoints().some(({ nativeId }) => nativeId === firstStep);
  const end = (hasStep ? history.records(firstStep)[0]?.order : undefined) ?? Infinity;
  return history
    .records(null)
    .filter(({ key, order }) => key.startsWith(`${rollout}:`) && order >= (headerOrder ?? 0) && order < end);
}

/** Where a revert cut between a step's last lines, the next file numbers its own lines from there. */
function withoutOverlap(records: KeptRecord[]): KeptRecord[] {
  let next = Infinity;
  const comesBefore = ({ order }: KeptRecord): boolean => {
    if (order >= next) return false;
    next = order;
    return true;
  };
  return records.toReversed().filter(comesBefore).reverse();
}

/** A rollback leaves the undone lines in place for Codex to skip, so they come along. */
export function stepsUpTo(history: History, last: string | null): string[] {
  const before = new Map(history.checkpoints().map(({ nativeId, parent }) => [nativeId, parent]));
  for (const [step, undone] of addressOf(history).rollouts.flatMap(({ rollbacks }) => rollbacks))
    before.set(step, undone);
  const steps = new Set<string>();
  for (let step = last; step !== null && !steps.has(step); step = before.get(step) ?? null) steps.add(step);
  return [...steps].reverse();
}

function recordsUpTo(history: History, last: string | null): KeptRecord[] {
  return withoutOverlap(stepsUpTo(history, last).flatMap((step) => history.records(step)));
}

/** The lines of one of the session's files, as they were read. */
export function recordsOfFile(history: History, rollout: KeptRollout): KeptRecord[] {
  const own = recordsUpTo(history, rollout.lastStep).filter(
    ({ order }) => order > (rollout.headerOrder ?? -1),
  );
  return [...leadingRecords(history, rollout), ...own];
}

export function keptFile(id: string, state: unknown, kept: FindKept): KeptFile | null {
  const { titles } = titlesState.safeParse(state).data ?? {};
  if (titles) {
    const lines = Object.entries(titles).map(([thread, title]) => ({
      bytes: Buffer.from(JSON.stringify({ id: thread, thread_name: title })),
    }));
    return { name: id, alone: false, lines };
  }
  const { name, alone = false, loose, archived = false } = rolloutIdentity.safeParse(state).data ?? {};
  const history = name && kept({ nativeId: name.thread });
  const rollout = history && addressOf(history).rollouts.find((each) => each.rollout === name.rollout);
  if (!rollout) return null;
  const path = alone ? id : `${loose ? '' : `${folderOf(name, archived)}/`}${fileName(name)}`;
  return { name: path, alone, ref: history.ref, lines: recordsOfFile(history, rollout) };
}

/** The thread up to the end of a step, or with null as it now stands. */
export function wholeRollout(history: History, step: string | null): WholeRollout {
  const { rollouts } = addressOf(history);
  const current = rollouts.at(-1);
  const last = step ?? current?.lastStep ?? history.head()?.nativeId ?? null;
  const [firstStep = null] = stepsUpTo(history, last);
  const opening = rollouts.findLast((rollout) => rollout.firstStep === firstStep);
  const source = opening ?? rollouts[0];
  const [header, ...leading] = source && source.headerOrder !== null ? leadingRecords(history, source) : [];
  if (!header)
    throw new StepbackError(
      'unsupported',
      'The first line of this rollout was damaged, and Codex cannot resume a thread without it.',
    );
  return {
    header,
    absorbsBase: !opening,
    records: [...(opening ? leading : []), ...recordsUpTo(history, last)],
  };
}

/** The model of the latest turn up to a step. */
export function lastModel(history: History, step: string | null): string | null {
  for (const each of stepsUpTo(history, step).reverse()) {
    const model = history.body(each).fields?.find(({ name }) => name === 'model');
    if (model) return asString(model.value) ?? null;
  }
  return null;
}

/** The header as a record that can be edited. */
export function headerOf({ header, absorbsBase }: WholeRollout): JsonObject & { payload: JsonObject } {
  const record = asObject(parseJson(decodeText(header.bytes)));
  const payload = asObject(record.payload);
  if (!absorbsBase || !payload.history_base) return { ...record, payload };
  const { history_base: _base, forked_from_ordinal_exclusive: _cut, ...alone } = payload;
  return { ...record, ordinal: 0, payload: alone };
}

export function* linesOf(
  rollout: WholeRollout,
  header?: JsonObject,
  lines = new EditedLines(),
): Generator<Line> {
  yield header || rollout.absorbsBase ? JSON.stringify(header ?? headerOf(rollout)) : rollout.header.bytes;
  for (const record of rollout.records) yield lines.bytesOf(record);
}
