import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import { StepbackError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import { isJsonObject } from '#shared/json.ts';
import { suggestionChosen, type Choice, type Decision, type RequestedCall } from '#shared/model/approval.ts';
import { isObjection } from './objections.ts';

export function choicesOf(request: ApprovalRequest): Choice[] {
  if (request.snapshot) return [];
  return request.freeForm ? ['answer'] : [...new Set(request.calls.flatMap((call) => call.choices))];
}

function refuse(message: string): never {
  throw new StepbackError('invalid', message);
}

export function checkAnswerable(request: ApprovalRequest): void {
  if (request.snapshot)
    refuse('This is only a record of a request. No agent is waiting on it, so it cannot be answered.');
  if (choicesOf(request).length > 0) return;
  const { text = 'This request cannot be answered from Stepback.', snippets = [] } = request.guidance ?? {};
  throw new StepbackError('unsupported', [text, ...snippets.map((snippet) => snippet.code)].join('\n'));
}

function refuseWithoutFixedOrder({ guidance }: ApprovalRequest): never {
  throw new StepbackError(
    'unsupported',
    `Nothing was sent. ${guidance?.warning} If this node always asks in the same order, answer with --fixed-order.`,
  );
}

export function checkTakesValue(request: ApprovalRequest, fixedOrder: boolean): void {
  if (!request.freeForm && !request.freeFormQuestion)
    refuse('This approval takes a decision, not a free-form answer.');
  if (request.needsFixedOrder && !fixedOrder) refuseWithoutFixedOrder(request);
}

function checkAllowed(call: RequestedCall, decision: Decision): void {
  if (!call.choices.includes(decision.type)) {
    refuse(
      `The agent does not accept "${decision.type}" for ${call.name}. It accepts: ${call.choices.join(', ')}.`,
    );
  }
  if (decision.type === 'approve' && decision.suggestion && !suggestionChosen(call, decision)) {
    const offered = plural(call.suggestions?.length ?? 0, 'suggestion');
    refuse(`There is no suggestion ${decision.suggestion}: the agent made ${offered} for ${call.name}.`);
  }
  if (decision.type === 'edit' && isJsonObject(call.arguments) && !isJsonObject(decision.arguments)) {
    refuse(`The arguments of ${call.name} must be a JSON object.`);
  }
  if (decision.type === 'choose') {
    const questions = call.form?.type === 'questions' ? call.form.questions : [];
    if (decision.answers.length !== questions.length)
      refuse(`Give an answer to each of the ${plural(questions.length, 'question')}.`);
    const single = questions.find(
      ({ multiple }, index) => !multiple && decision.answers[index]?.length !== 1,
    );
    if (single) refuse(`"${single.question}" takes one answer.`);
  }
}

/** The decisions that still stand when calls are decided anew after a failure. */
export function afterFailure(
  { calls, together }: ApprovalRequest,
  decisions: (Decision | null)[],
  decision: Decision,
  callNumber: number | undefined,
): (Decision | null)[] {
  if (callNumber !== undefined)
    return decisions.map((made, index) => (index === callNumber - 1 ? null : made));
  // Approving a batch does not overrule what was said against one of its calls.
  const keepsObjections = calls.length > 1 && !together && !isObjection(decision);
  const standing = decisions.map((made) => (keepsObjections && isObjection(made) ? made : null));
  if (keepsObjections && !standing.includes(null))
    throw new StepbackError('conflict', 'Every call was refused or edited. Say which one to decide anew.');
  return standing;
}

/** The decisions once `decision` is made for one call, counted from 1, or for all that are undecided. */
export function withDecision(
  request: ApprovalRequest,
  decisions: (Decision | null)[],
  decision: Decision,
  callNumber: number | undefined,
): (Decision | null)[] {
  const { calls } = request;
  if (request.needsFixedOrder) refuseWithoutFixedOrder(request);
  if (request.freeForm) refuse('This is a free-form question. Give it an answer instead of a decision.');
  if (callNumber === undefined) {
    if (decision.type === 'edit' && calls.length > 1)
      refuse(`Say which of the ${calls.length} calls to edit.`);
  } else {
    if (callNumber > calls.length)
      refuse(`There is no call ${callNumber}: this approval has ${plural(calls.length, 'call')}.`);
    if (request.together && calls.length > 1)
      refuse(`The agent takes one decision for all ${calls.length} calls.`);
    if (decisions[callNumber - 1])
      throw new StepbackError('conflict', `Call ${callNumber} has already been decided.`);
  }
  return calls.map((call, index) => {
    const earlier = decisions[index] ?? null;
    if (earlier || (callNumber !== undefined && index !== callNumber - 1)) return earlier;
    checkAllowed(call, decision);
    return decision;
  });
}
