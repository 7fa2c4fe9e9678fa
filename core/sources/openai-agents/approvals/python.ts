// The Python SDK's decisions, in the `context` of a state or of a run that is nested in it.
import { asArray, asObject, asString, sameJson, type Json, type JsonObject } from '#shared/json.ts';
import type { DecisionType } from '#shared/model/approval.ts';
import { resultTextOf } from '../items.ts';
import {
  agentNameOf,
  callIdOf,
  identityOf,
  isSince,
  minorVersionOf,
  nestedStates,
  objectsIn,
  rawItemOf,
  type RunState,
} from '../state.ts';
import { fingerprintOf } from './python-fingerprint.ts';
import {
  addVerdict,
  child,
  emptyRecord,
  interruptionOf,
  listedEntries,
  listedRejections,
  listedVerdict,
  LOCAL_TOOLS,
  own,
  removeVerdict,
  type Interruption,
  type Records,
  type Verdict,
} from './records.ts';

/** The minor versions that brought each thing. With the ledger of calls, each nested run got its own decisions. */
const SINCE = { reasons: 6, ledger: 15, exactBeforeStanding: 16, recordsByAgent: 18 };
const REASONS = 'rejection_messages';
const STOCK_REJECTION = 'Tool execution was not approved.';

type Run = { within: string[]; state: RunState };

function runsIn(state: RunState, within: string[] = []): Run[] {
  return [{ within, state }, ...nestedStates(state).flatMap(([key, run]) => runsIn(run, [...within, key]))];
}

function itemsOf(document: JsonObject, ...types: string[]): JsonObject[] {
  const items = [...objectsIn(document.session_items), ...objectsIn(document.generated_items)];
  return items.filter((item) => types.includes(asString(item.type) ?? ''));
}

/** The run's own record of the latest call with this id. */
function callItemIn({ document }: RunState, callId: string): JsonObject | undefined {
  return itemsOf(document, 'tool_call_item', 'mcp_approval_request_item').findLast(
    (item) => callIdOf(rawItemOf(item)) === callId,
  );
}

function isMadeIn(state: RunState, { callId, call, agent }: Omit<Interruption, 'stateKey'>): boolean {
  const asked = (raw: JsonObject): Json =>
    ['type', 'call_id', 'name', 'arguments', 'action', 'operation'].map((key) => raw[key] ?? null);
  const isThisCall = (item: JsonObject): boolean =>
    agentNameOf(item.agent) === agent && sameJson(asked(rawItemOf(item)), asked(call));
  return listedEntries(state).some(isThisCall) && isThisCall(callItemIn(state, callId) ?? {});
}

function interruptionsOf(state: RunState): Interruption[] {
  const runs = runsIn(state);
  return listedEntries(state).map((entry) => {
    const interruption = interruptionOf(entry, entry.tool_name);
    const { kind, namespace, name } = asObject(entry.tool_lookup_key);
    const toolName =
      kind === 'namespaced' ? `${asString(namespace)}.${asString(name)}` : interruption.toolName;
    const [maker, ...others] = runs.filter((run) => isMadeIn(run.state, interruption));
    return {
      ...interruption,
      toolName,
      stateKey: kind === 'deferred_top_level' ? `${kind}:${toolName}` : toolName,
      within: maker && others.length === 0 ? maker.within : null,
    };
  });
}

function makerOf(state: RunState, { within }: Interruption): RunState | undefined {
  return runsIn(state).find((run) => sameJson(run.within, within))?.state;
}

/** The run whose context decides the call. Before the ledger, the outermost one handed its decisions down. */
function deciderOf(state: RunState, interruption: Interruption): RunState | undefined {
  return interruption.within && isSince(state, SINCE.ledger) ? makerOf(state, interruption) : state;
}

function ledgerEntryOf(run: RunState | undefined, callId: string): JsonObject {
  return asObject(own(run?.context.tool_invocations, callId));
}

function isByAgent(decider: RunState, { call }: Interruption): boolean {
  return call.type === 'function_call' && isSince(decider, SINCE.recordsByAgent);
}

/** Each run has its own names for agents that share one, so this is not always what the outermost one lists. */
function agentIn(decider: RunState, { callId, agent, identity }: Interruption): Json {
  return callItemIn(decider, callId)?.agent ?? { name: agent, identity };
}

function agentEntryOf(decider: RunState, interruption: Interruption): JsonObject | undefined {
  const identity = identityOf(agentIn(decider, interruption));
  return objectsIn(decider.context.function_tool_approvals).findLast(
    (entry) => identityOf(entry.agent) === identity && entry.tool_key === interruption.stateKey,
  );
}

/** The record that a decision on this call goes into, if it is there. */
function mainRecordOf(decider: RunState, interruption: Interruption): JsonObject {
  return asObject(
    isByAgent(decider, interruption)
      ? agentEntryOf(decider, interruption)?.decision
      : own(decider.context.approvals, interruption.stateKey ?? ''),
  );
}

function decisionsIn(list: Json | undefined): JsonObject[] {
  return objectsIn(list).map(({ decision }) => asObject(decision));
}

/** The record's decision for every call of its tool, or undefined if it has none. */
function approvesAllCalls(record: JsonObject): boolean | undefined {
  if (record.approved === true || record.default_decision === true) return true;
  return record.rejected === true || record.default_decision === false ? false : undefined;
}

/** The SDK takes the approval of such a call only from the running program, and never from a file. */
function hasMcpPolicy(run: RunState | undefined, callId: string): boolean {
  const bindings = asObject(run?.document.last_processed_response).mcp_tool_bindings;
  return asArray(own(bindings, callId)).length === 4;
}

function decisionOn(state: RunState, interruption: Interruption): Verdict | undefined {
  const decider = deciderOf(state, interruption);
  if (!decider) return undefined;
  const { callId, stateKey, call } = interruption;
  const { approvals, hosted_mcp_approvals: hosted } = decider.context;
  const scope = ledgerEntryOf(decider, callId).approval_scope;
  // Two patch tools of one name are told apart by their scope.
  const records = [
    asObject(own(approvals, `${stateKey}:${asString(scope)}`)),
    mainRecordOf(decider, interruption),
  ];
  if (call.type === 'mcp_approval_request') records.push(...decisionsIn(hosted));

  // What an older release left under the tool's name still counts, but only for the calls that it lists.
  const listed = listedVerdict([...records, asObject(own(approvals, stateKey ?? ''))], callId, REASONS);
  const forAll = records.find(
    (record) =>
      approvesAllCalls(record) !== undefined &&
      (!isSince(decider, SINCE.ledger) || record.sticky_scope === scope),
  );
  const standing = forAll && {
    approved: approvesAllCalls(forAll) === true,
    message: asString(forAll.sticky_rejection_message),
  };
  const verdict = isSince(decider, SINCE.exactBeforeStanding) ? (listed ?? standing) : (standing ?? listed);
  return verdict?.approved && hasMcpPolicy(decider, callId) ? undefined : verdict;
}

function isEditable(state: RunState, maker: RunState, { callId, call }: Interruption): boolean {
  // An edit rewrites every copy of the call, so no other may have its id, and the response must hold it as it is.
  const isAlone = runsIn(state).filter((run) => callItemIn(run.state, callId)).length === 1;
  const isAsSaid = maker.modelResponses
    .at(-1)
    ?.output.some((raw) => callIdOf(raw) === callId && raw.arguments === call.arguments);
  const { approval_scope: scope, fingerprint } = ledgerEntryOf(maker, callId);
  const canBind = !isSince(maker, SINCE.ledger) || fingerprint === fingerprintOf(scope, call);
  return call.type === 'function_call' && isAlone && Boolean(isAsSaid) && canBind;
}

function choicesFor(state: RunState, interruption: Interruption, hasTwin: boolean): DecisionType[] {
  const { callId, call } = interruption;
  const [maker, decider] = [makerOf(state, interruption), deciderOf(state, interruption)];
  if (!maker || !decider || minorVersionOf(maker) === null || hasMcpPolicy(maker, callId)) return [];
  if (call.type !== 'function_call' && !LOCAL_TOOLS.includes(call.type)) return [];
  // The SDK asks again about a call that shares its id, or that its ledger lacks.
  if (hasTwin || (isSince(state, SINCE.ledger) && !ledgerEntryOf(maker, callId).fingerprint)) return [];
  // `true` in place of a list stands for other calls, and leaves no room for this one.
  const { approved, rejected } = mainRecordOf(decider, interruption);
  if (approved === true || rejected === true) return [];
  return isEditable(state, maker, interruption) ? ['approve', 'edit', 'reject'] : ['approve', 'reject'];
}

function isBoundTo(state: RunState, interruption: Interruption): boolean {
  const maker = makerOf(state, interruption);
  const item = maker && callItemIn(maker, interruption.callId);
  return !item || rawItemOf(item).arguments === interruption.call.arguments;
}

function allRecords(context: JsonObject): JsonObject[] {
  return [
    ...Object.values(asObject(context.approvals)).map(asObject),
    ...decisionsIn(context.function_tool_approvals),
    ...decisionsIn(context.hosted_mcp_approvals),
  ];
}

/** A standing rejection lists no calls, and is known by what it told the model. */
function refusedCallIds({ context, document }: RunState): Set<string> {
  const records = allRecords(context);
  const texts = [STOCK_REJECTION, ...records.map((record) => record.sticky_rejection_message)];
  const told = itemsOf(document, 'tool_call_output_item')
    .map(rawItemOf)
    .filter((raw) => texts.includes(resultTextOf(raw)));
  return listedRejections(records).union(new Set(told.flatMap((raw) => callIdOf(raw) ?? [])));
}

function rebind(state: RunState, interruption: Interruption): void {
  const entry = ledgerEntryOf(makerOf(state, interruption), interruption.callId);
  entry.fingerprint = fingerprintOf(entry.approval_scope, interruption.call);
}

function ensureRecord(decider: RunState, interruption: Interruption): JsonObject {
  const { context } = decider;
  const key = interruption.stateKey ?? '';
  if (!isByAgent(decider, interruption)) return child(child(context, 'approvals'), key, emptyRecord());
  if (!agentEntryOf(decider, interruption)) {
    const entry = { agent: agentIn(decider, interruption), tool_key: key, decision: emptyRecord() };
    context.function_tool_approvals = [...asArray(context.function_tool_approvals), entry];
  }
  return mainRecordOf(decider, interruption);
}

function recordDecision(state: RunState, interruption: Interruption, verdict: Verdict): void {
  const decider = deciderOf(state, interruption);
  if (decider) addVerdict(ensureRecord(decider, interruption), interruption.callId, verdict, REASONS);
}

function erase(state: RunState, interruption: Interruption): void {
  const decider = deciderOf(state, interruption);
  if (!decider || !removeVerdict(mainRecordOf(decider, interruption), interruption.callId, REASONS)) return;
  const { context } = decider;
  if (isByAgent(decider, interruption)) {
    const emptied = agentEntryOf(decider, interruption);
    context.function_tool_approvals = asArray(context.function_tool_approvals).filter(
      (each) => each !== emptied,
    );
    if (context.function_tool_approvals.length === 0) delete context.function_tool_approvals;
  } else {
    delete asObject(context.approvals)[interruption.stateKey ?? ''];
  }
}

/** The rejections of calls that have their result stay, since nothing else says that those did not run. */
function clear(document: JsonObject): void {
  const context = asObject(document.context);
  const answered = new Set(
    itemsOf(document, 'tool_call_output_item').map((item) => callIdOf(rawItemOf(item))),
  );
  const pastOf = (record: Json | undefined): JsonObject[] => {
    const rejected = [...listedRejections([asObject(record)]).intersection(answered)];
    return rejected.length > 0 ? [{ approved: [], rejected }] : [];
  };
  context.approvals = Object.fromEntries(
    Object.entries(asObject(context.approvals)).flatMap(([key, record]) =>
      pastOf(record).map((past) => [key, past]),
    ),
  );
  context.function_tool_approvals = objectsIn(context.function_tool_approvals).flatMap((entry) =>
    pastOf(entry.decision).map((decision) => ({ ...entry, decision })),
  );
  if (context.function_tool_approvals.length === 0) delete context.function_tool_approvals;
  delete context.hosted_mcp_approvals;
}

export const pythonRecords: Records = {
  interruptionsOf,
  choicesFor,
  // A decision that was handed down lost its reason on the way.
  takesReason: (state, { within }) => isSince(state, within?.length ? SINCE.ledger : SINCE.reasons),
  decisionOn,
  isBoundTo,
  hasForgotten: (state, interruption) => !deciderOf(state, interruption),
  refusedCallIds,
  rebind,
  record: recordDecision,
  erase,
  clear,
};
