import { statSync } from 'node:fs';
import { join } from 'node:path';
import { onFile } from '#core/io/file-errors.ts';
import { isFolder, stampFile } from '#core/io/file-stamp.ts';
import { readJsonFile } from '#core/io/json-file.ts';
import { rewriteJson } from '#core/io/json-spans.ts';
import { fitShape } from '#core/io/shape.ts';
import { decodeText } from '#core/io/text.ts';
import { replaceFile } from '#core/io/whole-file.ts';
import { StepbackError } from '#shared/errors.ts';
import { isJsonObject, sameJson, type Json } from '#shared/json.ts';
import type { Decision } from '#shared/model/approval.ts';
import type { ApprovalChannel, Confirmation, Delivery } from '../../source.ts';
import { callItemOf } from '../items.ts';
import {
  changeWithNested,
  documentSchema,
  member,
  minorVersionOf,
  stateOf,
  unknownVersionText,
  WHAT,
  type RunState,
} from '../state.ts';
import { responseKeys } from '../usage.ts';
import type { Interruption, Verdict } from './records.ts';
import type { Address } from './requests.ts';
import { recordsOf } from './sdks.ts';

interface StateFile {
  path: string;
  stamp: string;
  text: string;
  state: RunState;
}

/** One call as it was shown, and as the decision leaves it. */
interface Decided {
  shown: Interruption;
  wanted: Interruption;
  verdict: Verdict;
}

const GONE = 'The state file has gone or holds another run, so Stepback cannot see what became of this one.';
const FORGOTTEN =
  'The nested agent has finished. The SDK keeps none of its decisions, so Stepback cannot see which one it used.';

function addressOf({ request }: Delivery): Address {
  return request.address as Address;
}

/** Null if the run that asked is no longer there. */
function openStateFile(delivery: Delivery): StateFile | null {
  const { file, response } = addressOf(delivery);
  const path = isFolder(delivery.store.path) ? join(delivery.store.path, file) : delivery.store.path;
  return onFile(path, () => {
    const stamp = stampFile(path)?.stamp;
    if (stamp === undefined) return null;
    const { bytes, value } = readJsonFile(path);
    const fit = fitShape(documentSchema, value, WHAT);
    if (!fit.fits) throw new Error(fit.nearMiss);
    const state = stateOf(value);
    if (minorVersionOf(state) === null)
      throw new Error(unknownVersionText(state.$schemaVersion, state.language));
    if ((responseKeys(state)[response[0]] ?? '') !== response[1]) return null;
    return { path, stamp, text: decodeText(bytes), state };
  });
}

function decidedCall(shown: Interruption, decision: Decision | undefined): Decided {
  if (decision?.type === 'approve') return { shown, wanted: shown, verdict: { approved: true } };
  if (decision?.type === 'reject')
    return { shown, wanted: shown, verdict: { approved: false, message: decision.reason } };
  if (decision?.type !== 'edit')
    throw new StepbackError('unsupported', 'The SDK takes an approval, an edit or a rejection.');
  const call = { ...shown.call, arguments: JSON.stringify(decision.arguments) };
  return { shown, wanted: { ...shown, call }, verdict: { approved: true } };
}

function decidedCalls(delivery: Delivery): Decided[] {
  const decisions = delivery.answer.type === 'decisions' ? delivery.answer.decisions : [];
  return addressOf(delivery).interruptions.map((shown, index) => decidedCall(shown, decisions[index]));
}

function asksTheSame(left: Interruption, right: Interruption): boolean {
  const asked = ({ toolName, stateKey, call, within }: Interruption): Json => [
    toolName,
    stateKey,
    within ?? null,
    callItemOf(call).arguments,
  ];
  return sameJson(asked(left), asked(right));
}

function callStatusOf(
  state: RunState,
  { shown, wanted, verdict }: Decided,
  isAtSameResponse: boolean,
): 'open' | 'held' | 'used' | 'forgotten' | 'other' {
  const records = recordsOf(state);
  if (records.hasForgotten?.(state, shown)) return 'forgotten';
  const listed = isAtSameResponse
    ? records
        .interruptionsOf(state)
        .find(({ callId, identity }) => callId === shown.callId && identity === shown.identity)
    : undefined;
  const decision = records.decisionOn(state, shown);
  if (!decision) return listed && asksTheSame(listed, shown) ? 'open' : 'other';
  if (decision.approved !== verdict.approved || !records.isBoundTo(state, wanted)) return 'other';
  if (!listed) return 'used';
  return asksTheSame(listed, wanted) ? 'held' : 'other';
}

function confirmationOf(file: StateFile | null, delivery: Delivery): Confirmation {
  if (!file) return { state: 'abandoned', detail: GONE };
  const isAtSameResponse = file.state.modelResponses.length === addressOf(delivery).response[0] + 1;
  const statuses = decidedCalls(delivery).map((call) => callStatusOf(file.state, call, isAtSameResponse));
  if (statuses.every((status) => status === 'open')) return { state: 'absent' };
  if (statuses.includes('open') || statuses.includes('other')) {
    return { state: 'resolved-elsewhere', detail: 'The state file has other decisions or other calls now.' };
  }
  if (statuses.includes('forgotten')) return { state: 'abandoned', detail: FORGOTTEN };
  return { state: statuses.includes('used') ? 'applied' : 'delivered' };
}

/** A state repeats a call in many places, and the SDK refuses it unless they all agree. */
function replaceArguments(state: RunState, from: Interruption, to: Interruption): void {
  if (from === to) return;
  function visit(value: Json): void {
    if (Array.isArray(value)) return value.forEach(visit);
    // A nested run gets a visit of its own.
    if (!isJsonObject(value) || '$schemaVersion' in value) return;
    const isCopy = ['type', 'callId', 'name', 'arguments'].every(
      (key) => member(value, key) === member(from.call, key),
    );
    if (isCopy) value.arguments = to.call.arguments ?? null;
    else Object.values(value).forEach(visit);
  }
  // The context is the program's own data.
  changeWithNested(state.document, ({ context: _context, ...rest }) => visit(Object.values(rest)));
  recordsOf(state).rebind?.(state, to);
}

async function save({ path, stamp, text, state }: StateFile): Promise<void> {
  await replaceFile(path, rewriteJson(text, state.document), {
    mode: onFile(path, () => statSync(path).mode),
    beforeRename() {
      if (stampFile(path)?.stamp !== stamp)
        throw new Error('The program saved it at the same moment. Try again.');
    },
  });
}

async function deliver(delivery: Delivery): Promise<{ detail?: string }> {
  const file = openStateFile(delivery);
  const confirmation = confirmationOf(file, delivery);
  if ('detail' in confirmation) throw new StepbackError('conflict', confirmation.detail);
  if (!file || confirmation.state !== 'absent') return {};
  const { state } = file;
  const records = recordsOf(state);
  for (const { shown, wanted, verdict } of decidedCalls(delivery)) {
    replaceArguments(state, shown, wanted);
    records.record(
      state,
      wanted,
      records.takesReason(state, shown) ? verdict : { approved: verdict.approved },
    );
  }
  await save(file);
  return { detail: `Written to ${file.path}.` };
}

async function retract(delivery: Delivery): Promise<void> {
  const file = openStateFile(delivery);
  const confirmation = confirmationOf(file, delivery);
  if (confirmation.state === 'absent') return;
  if (!file || confirmation.state !== 'delivered') {
    throw new StepbackError(
      'conflict',
      'detail' in confirmation ? confirmation.detail : 'The run has used the decision.',
    );
  }
  for (const { shown, wanted } of decidedCalls(delivery)) {
    replaceArguments(file.state, wanted, shown);
    recordsOf(file.state).erase(file.state, shown);
  }
  await save(file);
}

export const approvalChannel: ApprovalChannel = {
  deliver,
  confirm: async (delivery) => confirmationOf(openStateFile(delivery), delivery),
  retract,
};
