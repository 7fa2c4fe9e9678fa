// The decision records in a state's `context`. Their place has changed twice, and depends on the kind of tool.
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import {
  interruptionsOf,
  minorVersionOf,
  nestedStates,
  SINCE,
  type Interruption,
  type RunState,
} from '../state.ts';
import { fingerprintOf } from './fingerprint.ts';

export interface Verdict {
  approved: boolean;
  message?: string;
}

// Tool names and call ids come from the model, and may be `constructor` or `__proto__`.
function own(holder: Json | undefined, key: string): Json | undefined {
  return Object.hasOwn(asObject(holder), key) ? asObject(holder)[key] : undefined;
}

function put<Value extends Json>(holder: JsonObject, key: string, value: Value): Value {
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  return value;
}

function child(holder: JsonObject, key: string, initial: JsonObject = {}): JsonObject {
  return asObject(own(holder, key) ?? put(holder, key, initial));
}

function entryOf(list: Json | undefined, identity: string): JsonObject | undefined {
  return asArray(list)
    .map(asObject)
    .find(({ agentIdentity }) => agentIdentity === identity);
}

function ensureEntry(
  context: JsonObject,
  list: string,
  agentIdentity: string,
  initial: JsonObject,
): JsonObject {
  const existing = entryOf(context[list], agentIdentity);
  if (existing) return existing;
  const entry = { agentIdentity, ...initial };
  context[list] = [...asArray(context[list]), entry];
  return entry;
}

function keyOf({ stateKey, toolName }: Interruption): string {
  return stateKey ?? toolName;
}

/** The records that the SDK consults for a call. */
function recordsFor(state: RunState, interruption: Interruption): JsonObject[] {
  const { context } = state;
  const { identity, toolName, call } = interruption;
  const isByAgent = (minorVersionOf(state) ?? Infinity) >= SINCE.recordsByAgent;
  let records = [own(context.approvals, toolName)];
  if (call.type === 'hosted_tool_call') {
    // Their keys also name the server. A record that lists the call's id is this call's, whatever its key.
    const hosted = [context.hostedMcpApprovals, context.approvals].flatMap((each) =>
      Object.values(asObject(each)),
    );
    records = hosted.filter((record) => listsCall(asObject(record), interruption.callId));
  } else if (call.type === 'function_call' && isByAgent) {
    const tables = [entryOf(context.functionApprovals, identity)?.approvals, context.legacyFunctionApprovals];
    records = tables.map((table) => own(table, keyOf(interruption)));
  }
  return records.map(asObject);
}

function listsCall({ approved, rejected }: JsonObject, callId: string): boolean {
  return [...asArray(approved), ...asArray(rejected)].includes(callId);
}

function ownDecision(state: RunState, interruption: Interruption): Verdict | undefined {
  const { callId } = interruption;
  const records = recordsFor(state, interruption);
  // `true` in place of a list covers every call, and yields to a decision on this one.
  for (const covers of [(list?: Json) => asArray(list).includes(callId), (list?: Json) => list === true]) {
    if (records.some(({ approved }) => covers(approved))) return { approved: true };
    const record = records.find(({ rejected }) => covers(rejected));
    if (record) return { approved: false, message: asString(own(record.messages, callId)) };
  }
  return undefined;
}

/** The decision that the file holds for a call. That for a nested agent's may be in the nested state. */
export function decisionOn(state: RunState, interruption: Interruption): Verdict | undefined {
  const decision = ownDecision(state, interruption);
  if (decision) return decision;
  for (const [, nested] of nestedStates(state)) {
    const same = interruptionsOf(nested).find(
      ({ callId, agent }) => callId === interruption.callId && agent === interruption.agent,
    );
    if (same) return decisionOn(nested, same);
  }
  return undefined;
}

/** False if the file's decision on this call is bound to other arguments. */
export function isBoundTo({ context }: RunState, interruption: Interruption): boolean {
  const bound = own(
    entryOf(context.approvalInvocations, interruption.identity)?.invocations,
    interruption.callId,
  );
  return bound === undefined || bound === fingerprintOf(keyOf(interruption), interruption.call);
}

function allTables(context: JsonObject): JsonObject[] {
  const byAgent = [...asArray(context.functionApprovals), ...asArray(context.approvalInvocations)];
  const shared = [context.approvals, context.hostedMcpApprovals, context.legacyFunctionApprovals];
  return [...shared, ...byAgent.map((entry) => asObject(entry).approvals)].map(asObject);
}

export function rejectedCallIds({ context }: RunState): Set<string> {
  const records = allTables(context).flatMap(Object.values).map(asObject);
  const ids = (list: string): Set<string> =>
    new Set(records.flatMap((record) => asArray(record[list]).map(String)));
  return ids('rejected').difference(ids('approved'));
}

/** The tables that a decision on this call goes into. They are made where missing. */
function tablesFor(context: JsonObject, minor: number, { identity, call }: Interruption): JsonObject[] {
  if (call.type === 'function_call' && minor >= SINCE.recordsByAgent) {
    return [child(ensureEntry(context, 'functionApprovals', identity, {}), 'approvals')];
  }
  const shared = child(context, 'approvals');
  return minor < SINCE.fingerprints ? [shared] : [shared, child(bindingsOf(context, identity), 'approvals')];
}

function bindingsOf(context: JsonObject, identity: string): JsonObject {
  return ensureEntry(context, 'approvalInvocations', identity, { invocations: {}, approvals: {} });
}

export function recordDecision(
  context: JsonObject,
  minor: number,
  interruption: Interruption,
  { approved, message }: Verdict,
): void {
  const { callId, identity, call } = interruption;
  const list = approved ? 'approved' : 'rejected';
  for (const table of tablesFor(context, minor, interruption)) {
    const record = child(table, keyOf(interruption), { approved: [], rejected: [] });
    record[list] = [...asArray(record[list]), callId];
    if (message && minor >= SINCE.rejectionMessages) put(child(record, 'messages'), callId, message);
  }
  if (minor < SINCE.fingerprints) return;
  put(child(bindingsOf(context, identity), 'invocations'), callId, fingerprintOf(keyOf(interruption), call));
}

function isEmpty(value: Json): boolean {
  return typeof value === 'object' && Object.keys(value ?? {}).length === 0;
}

/** Undoes `recordDecision`, and removes what that leaves empty. */
export function eraseDecision(context: JsonObject, minor: number, interruption: Interruption): void {
  const { callId, identity } = interruption;
  for (const table of tablesFor(context, minor, interruption)) {
    const record = asObject(own(table, keyOf(interruption)));
    for (const [name, list] of Object.entries(record)) {
      if (Array.isArray(list)) record[name] = list.filter((id) => id !== callId);
    }
    delete asObject(record.messages)[callId];
    if (record.messages && isEmpty(record.messages)) delete record.messages;
    if (Object.values(record).every(isEmpty)) delete table[keyOf(interruption)];
  }
  delete asObject(entryOf(context.approvalInvocations, identity)?.invocations)[callId];

  for (const name of ['functionApprovals', 'approvalInvocations'].filter((each) => context[each])) {
    context[name] = asArray(context[name]).filter((entry) => {
      const { approvals = {}, invocations = {} } = asObject(entry);
      return !isEmpty(approvals) || !isEmpty(invocations);
    });
  }
  if (asArray(context.functionApprovals).length === 0) delete context.functionApprovals;
}

/** Removes every decision, those for all calls of a tool included. */
export function clearDecisions(value: Json | undefined): void {
  const context = asObject(value);
  context.approvals = {};
  if (context.approvalInvocations) context.approvalInvocations = [];
  for (const name of ['functionApprovals', 'legacyFunctionApprovals', 'hostedMcpApprovals'])
    delete context[name];
}
