import { useState, type ReactNode } from 'react';
import type { Result } from '#shared/api.ts';
import type { Json } from '#shared/json.ts';
import type { Approval, Decision } from '#shared/model/approval.ts';
import type { RuleDraft } from '#shared/model/rule.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { RequestedCallView } from '../approvals/RequestedCallView.tsx';
import { parseDraft } from '../approvals/argument-draft.ts';
import { changeDrafts, ownerOfCall, useDrafts } from '../approvals/drafts.ts';
import { usePreview } from '../approvals/use-preview.ts';
import { ApproveButton } from '../commands/ApproveButton.tsx';
import { closeDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure, type Tone } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/States.tsx';
import { showError, showToast } from '../ui/toasts.ts';
import { PastMatches } from './PastMatches.tsx';
import { isComplete, newRule, RuleFields } from './RuleFields.tsx';

const TITLE = 'Make a rule';
const VERBS: Partial<Record<Decision['type'], string>> = { edit: 'approve with edits' };

function feedbackOn(match: Result<'rules.try'>, subject: string): [Tone, string] {
  if (match === 'yes') return ['success', `The rule matches ${subject}.`];
  if (match === 'no') return ['warning', `The rule does not match ${subject}.`];
  return [
    'warning',
    `Stepback cannot tell whether the rule matches ${subject}, so one like it would still wait for you.`,
  ];
}

function decisionBy({ effect, reason }: RuleDraft, edited: Json | undefined): Decision {
  if (effect === 'deny') return { type: 'reject', reason };
  return edited === undefined ? { type: 'approve' } : { type: 'edit', arguments: edited };
}

function takes({ state, together, calls }: Approval, number: number, { type }: Decision): boolean {
  const asked = calls[number - 1];
  // A rule about one call must not decide the others.
  if (state !== 'pending' || (together && calls.length > 1)) return false;
  return asked?.decision === null && asked.choices.includes(type);
}

interface RuleFromCallProps {
  approval: Approval;
  asked: Approval['calls'][number];
  number: number;
  part: number | undefined;
  /** The arguments of an edit that is open or has been decided. */
  edited: Json | undefined;
  /** What the user has already said of the call. */
  start: Pick<RuleDraft, 'effect' | 'reason'>;
}

function RuleFromCall({ approval, asked, number, part, start, ...given }: RuleFromCallProps): ReactNode {
  // A decision from elsewhere must not change what the rule is about.
  const [edited] = useState(given.edited);
  const whole = { approvalId: approval.id, call: number, edited };
  const [changes, setChanges] = useState<Partial<RuleDraft>>(start);
  const draft = useApi(
    'rules.draft',
    { ...whole, part, effect: changes.effect },
    { once: true, keepPrevious: true },
  );
  const rule = draft.data && newRule(draft.data, changes);
  const complete = rule !== undefined && !draft.isPlaceholderData && isComplete(rule);
  const tried = useApi('rules.try', complete ? { ...whole, part, rule } : null, { keepPrevious: true });
  // A rule for one part decides the call only if it leaves no other part uncovered.
  const triedWhole = useApi('rules.try', complete ? { ...whole, rule } : null);
  const preview = usePreview(approval.id, approval);
  const save = useAction(async ({ saved, decision }: { saved: RuleDraft; decision?: Decision }) => {
    await call('rules.save', { rule: saved });
    // The rule stands even if the decision comes too late.
    closeDialog();
    showToast({ tone: 'success', text: 'The rule is saved.' });
    if (!decision) return;
    await preview
      .bind((seen) => call('approvals.decide', { id: approval.id, call: number, decision, seen }))
      .then(() => changeDrafts(ownerOfCall(approval, number), null), showError);
  });

  const ready = complete && tried.isSuccess && !tried.isPlaceholderData && !save.isPending;
  const decision = rule && decisionBy(rule, edited);
  const footer = rule && decision && (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <ApproveButton disabled={!ready} onApprove={() => save.mutate({ saved: rule })}>
        Save rule
      </ApproveButton>
      <ApproveButton
        isDefault
        variant="primary"
        disabled={
          !ready || preview.isLoading || triedWhole.data !== 'yes' || !takes(approval, number, decision)
        }
        onApprove={() => save.mutate({ saved: rule, decision })}
      >
        Save and {VERBS[decision.type] ?? decision.type}
      </ApproveButton>
    </>
  );
  const isOfEdit = edited !== undefined && changes.effect === 'allow';
  const shown = isOfEdit ? { ...asked, arguments: edited, action: undefined, decision: null } : asked;
  const subject = part ? `part ${part} of this command` : isOfEdit ? 'your edit of this call' : 'this call';
  const feedback = complete && tried.data && feedbackOn(tried.data, subject);
  const leavesParts = tried.data === 'yes' && triedWhole.isSuccess && triedWhole.data !== 'yes';
  const failure = draft.error ?? tried.error ?? save.error;
  return (
    <Dialog title={TITLE} footer={footer}>
      <div className="card">
        <RequestedCallView
          call={shown}
          number={number}
          of={approval.calls.length}
          preview={isOfEdit ? undefined : preview}
        />
      </div>
      {rule ? (
        <RuleFields
          rule={rule}
          approval={approval}
          onChange={(change) => setChanges({ ...changes, ...change })}
        />
      ) : (
        !failure && <Loading />
      )}
      <output>
        {feedback && (
          <Callout tone={feedback[0]}>
            {feedback[1]}
            {leavesParts && ' Other parts still need you, so save it, and decide this call on its card.'}
          </Callout>
        )}
      </output>
      <Failure error={failure} />
      {rule && isComplete(rule) && !tried.error && <PastMatches rule={rule} />}
    </Dialog>
  );
}

interface RuleFromCallDialogProps {
  approvalId: string;
  number: number;
  /** One command of the call's chain. */
  part?: number;
}

/** It starts from the call as the user has left it: an allow is never drafted for what they replaced or refused. */
export function RuleFromCallDialog({ approvalId, number, part }: RuleFromCallDialogProps): ReactNode {
  const { data: approval, error } = useApi('approvals.get', { id: approvalId });
  const { form, edit, text } = useDrafts(approval ? ownerOfCall(approval, number) : { approvalId });
  const asked = approval?.calls[number - 1];
  if (!approval || !asked)
    return <Dialog title={TITLE}>{error ? <Failure error={error} /> : <Loading />}</Dialog>;

  const { decision } = asked;
  const open = !decision && form === 'edit' && edit ? parseDraft(edit, asked.arguments) : null;
  if (open && 'problem' in open) {
    return (
      <Dialog title={TITLE} footer={<Button onClick={closeDialog}>Back to the edit</Button>}>
        <Callout tone="warning" alert>
          Finish or cancel your edit of this call first. {open.problem}
        </Callout>
      </Dialog>
    );
  }
  const intent = decision?.type ?? form;
  const reason = decision?.type === 'reject' ? decision.reason : text?.trim() || undefined;
  return (
    <RuleFromCall
      approval={approval}
      asked={asked}
      number={number}
      part={part}
      edited={decision?.type === 'edit' ? decision.arguments : open?.value}
      start={intent === 'reject' || intent === 'respond' ? { effect: 'deny', reason } : { effect: 'allow' }}
    />
  );
}
