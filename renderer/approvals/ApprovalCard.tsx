import { Archive } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { plural } from '#shared/format.ts';
import type { Approval, ApprovalState, Decision } from '#shared/model/approval.ts';
import { ABSENCE_TEXTS, approvalTitle } from '#shared/summary.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/queries.ts';
import { GuidanceView } from '../content/GuidanceView.tsx';
import { Revealed } from '../content/Revealed.tsx';
import { WholeValue } from '../content/WholeValue.tsx';
import { ApproveAndContinue } from '../resume/ApproveAndContinue.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Status } from '../ui/Status.tsx';
import { Steady } from '../ui/Steady.tsx';
import { Ago, Elapsed } from '../ui/Time.tsx';
import { AnswerForm } from './AnswerForm.tsx';
import { ChainCoverage } from './ChainCoverage.tsx';
import { DecisionControls } from './DecisionControls.tsx';
import { Delivery } from './Delivery.tsx';
import { QuestionsForm } from './QuestionsForm.tsx';
import { RequestedCallView } from './RequestedCallView.tsx';
import { Suggestions } from './Suggestions.tsx';
import { changeDrafts, useAllDrafts, type FormPlace } from './drafts.ts';
import { lookOf } from './looks.ts';
import { usePreview } from './use-preview.ts';
import './approvals.css';

const UNUSED_STATES: ApprovalState[] = ['resolved-elsewhere', 'expired', 'abandoned'];

function CardHeader({ approval }: { approval: Approval }): ReactNode {
  const { calls, state, snapshot } = approval;
  return (
    <div className="approval-header row">
      {snapshot ? (
        <Status label="Record only" icon={Archive} tone="neutral" />
      ) : (
        <Status {...lookOf(approval)} />
      )}
      <span className="grow muted truncate">
        {calls.length > 0 ? plural(calls.length, 'tool call') : 'A question'}
        {snapshot && ', which no agent is waiting on'}
      </span>
      <span className="muted small">
        {state === 'pending' && !snapshot ? (
          <>
            waiting for <Elapsed since={approval.requestedAt} />
          </>
        ) : (
          <Ago at={snapshot ? approval.requestedAt : approval.updatedAt} />
        )}
      </span>
    </div>
  );
}

export function Question({ question }: Pick<Approval, 'question'>): ReactNode {
  return typeof question === 'string' ? (
    <p className="prose">
      <Revealed text={question} />
    </p>
  ) : (
    <div className="well">
      <WholeValue value={question} />
    </div>
  );
}

interface ApprovalCardProps {
  approval: Approval;
  /** Changes whenever something around the card may have moved it. */
  surroundings?: string;
}

/** One question from an agent. Give it the approval's id as its key, so that a draft never moves to another. */
export function ApprovalCard({ approval, surroundings }: ApprovalCardProps): ReactNode {
  const { id, calls, answer, choices, together, absence } = approval;
  const action = useAction((request: () => Promise<Approval>) => request());
  const preview = usePreview(id, approval);
  const card = useRef<HTMLElement>(null);
  // The reason is at the card's end, which may be out of view.
  useEffect(() => {
    if (action.error || action.data?.state === 'failed') card.current?.scrollIntoView({ block: 'end' });
  }, [action.data, action.error]);
  const open = approval.state === 'pending' && !approval.snapshot;
  const layout = [
    surroundings,
    approval.state,
    absence,
    preview.data?.stamp,
    ...calls.map(({ decision }) => decision?.type),
  ].join();
  const drafts = useAllDrafts((all) => all[id]);
  /** A call's forms, or without a number the whole request's. Null when there are none to show. */
  const placeOf = (number?: number): FormPlace | null => {
    const owner = { approvalId: id, call: number };
    if (open && !(number && calls[number - 1]?.decision)) return { ...owner, ended: false };
    const { form, answer: typed, replies } = drafts?.[number ?? 0] ?? {};
    // The user's own decision shows a moment before its result does, which then clears the form.
    return (form ?? typed ?? replies) && !action.isPending ? { ...owner, ended: true } : null;
  };
  const send = (place: FormPlace, request: () => Promise<Approval>): void =>
    action.mutate(async () => {
      const sent = await request();
      changeDrafts(place, null);
      return sent;
    });
  const decide = (place: FormPlace, decision: Decision): void =>
    send(place, () =>
      preview.bind((seen) => call('approvals.decide', { id, call: place.call, decision, seen })),
    );
  const whole = placeOf();

  return (
    <article
      ref={card}
      className={`approval card ${open ? 'open' : ''}`}
      aria-label={`Approval: ${approvalTitle(approval)}`}
      data-state={approval.state}
      data-asks={open || undefined}
    >
      <CardHeader approval={approval} />
      <Steady className="divided" busy={action.isPending || preview.isLoading} layout={layout}>
        {approval.server && (
          <p className="approval-part muted small prose">
            Asked on <span className="mono">{approval.server}</span>
          </p>
        )}
        {absence && choices.length > 0 && (
          <div className="approval-part">
            <Callout tone={absence === 'gone' ? 'warning' : 'neutral'}>{ABSENCE_TEXTS[absence]}</Callout>
          </div>
        )}
        {approval.question !== null && (
          <div className="approval-part">
            <Question question={approval.question} />
          </div>
        )}
        {calls.map((requested, index) => {
          const place = placeOf(index + 1);
          const { form } = requested;
          return (
            <RequestedCallView
              key={index}
              call={requested}
              number={index + 1}
              of={calls.length}
              preview={preview}
              wentUnused={UNUSED_STATES.includes(approval.state)}
              isEdited={(requested.decision?.type ?? drafts?.[together ? 0 : index + 1]?.form) === 'edit'}
              coverage={
                open &&
                !requested.decision &&
                requested.choices.includes('approve') && (
                  <ChainCoverage approval={approval} number={index + 1} />
                )
              }
              questionsForm={
                place &&
                form?.type === 'questions' &&
                requested.choices.includes('choose') && (
                  <QuestionsForm
                    place={place}
                    questions={form.questions}
                    onChoose={(answers) => decide(place, { type: 'choose', answers })}
                  />
                )
              }
              controls={
                place &&
                !together &&
                requested.choices.length > 0 && (
                  <DecisionControls
                    place={place}
                    choices={requested.choices}
                    editable={requested.arguments}
                    reasonless={requested.reasonless}
                    wording={requested.wording}
                    onDecide={(decision) => decide(place, decision)}
                  />
                )
              }
            />
          );
        })}
        {calls.map((requested, index) => {
          const place = placeOf(index + 1);
          return (
            place && (
              <Suggestions
                key={index}
                call={requested}
                place={place}
                onDecide={(decision) => decide(place, decision)}
              />
            )
          );
        })}
        {approval.state === 'pending' && approval.guidance && (
          <div className="approval-part">
            <GuidanceView guidance={approval.guidance} />
          </div>
        )}
        {whole && together && choices.some((choice) => choice !== 'answer') && (
          <div className="approval-part">
            <DecisionControls
              place={whole}
              choices={choices}
              several={calls.length > 1}
              editable={calls.length === 1 ? calls[0]?.arguments : undefined}
              onDecide={(decision) => decide(whole, decision)}
            />
          </div>
        )}
        {whole && choices.includes('answer') && (
          <div className="approval-part">
            <AnswerForm
              place={whole}
              needsFixedOrder={approval.needsFixedOrder}
              onAnswer={(given) => send(whole, () => call('approvals.answer', { id, ...given }))}
            />
          </div>
        )}
        {answer?.type === 'value' && (
          <div className="approval-part stack tight">
            <span className="heading">
              Your answer, as {typeof answer.value === 'string' ? 'text' : 'JSON'}
            </span>
            <div className="well">
              <WholeValue value={answer.value} />
            </div>
          </div>
        )}
        <ApproveAndContinue
          approval={approval}
          hasOpenForm={Object.values(drafts ?? {}).some(({ form }) => form)}
          bind={preview.bind}
          onAct={action.mutate}
        />
        {action.error && action.error.message !== approval.detail && (
          <div className="approval-part">
            <Failure error={action.error} />
          </div>
        )}
        {!approval.snapshot && (
          <Delivery
            approval={approval}
            onHandBack={() => action.mutate(() => call('approvals.handBack', { id }))}
            onRetry={() => action.mutate(() => preview.bind((seen) => call('approvals.retry', { id, seen })))}
            onWithdraw={() => action.mutate(() => call('approvals.withdraw', { id }))}
          />
        )}
      </Steady>
    </article>
  );
}
