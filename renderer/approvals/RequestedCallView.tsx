import type { ReactNode } from 'react';
import type { Approval, Decision } from '#shared/model/approval.ts';
import { Revealed } from '../content/Revealed.tsx';
import { WholeValue } from '../content/WholeValue.tsx';
import { Status } from '../ui/Status.tsx';
import { Callout } from '../ui/Callout.tsx';
import { CallBody } from './CallBody.tsx';
import { CallFormView } from './CallFormView.tsx';
import { DECISION_LOOKS } from './looks.ts';
import type { Preview } from './use-preview.ts';

function DecisionMade({ decision, wentUnused }: { decision: Decision; wentUnused?: boolean }): ReactNode {
  return (
    <>
      <div className="decision-row row">
        <Status {...DECISION_LOOKS[decision.type]} {...(wentUnused && { tone: 'neutral' })} />
        {wentUnused && <span className="muted">Stepback saw no sign that the agent used this answer.</span>}
        {decision.type === 'reject' && <span className="prose grow">{decision.reason}</span>}
        {decision.type === 'respond' && <span className="prose grow">{decision.message}</span>}
      </div>
      {decision.type === 'edit' && (
        <div className="well">
          <WholeValue value={decision.arguments} />
        </div>
      )}
    </>
  );
}

interface RequestedCallProps {
  call: Approval['calls'][number];
  number: number;
  of: number;
  preview?: Preview;
  /** The user is editing its arguments, or has. */
  isEdited?: boolean;
  /** The request ended before its decision was seen to arrive. */
  wentUnused?: boolean;
  controls?: ReactNode;
  /** It arrives later, so it stands below the controls and does not move them. */
  coverage?: ReactNode;
  /** Given while its questions can be answered. */
  questionsForm?: ReactNode;
}

export function RequestedCallView({
  call,
  number,
  of,
  preview,
  isEdited,
  wentUnused,
  controls,
  coverage,
  questionsForm,
}: RequestedCallProps): ReactNode {
  return (
    <fieldset className="approval-part stack tight" aria-label={`Call ${number}: ${call.name}`} data-call>
      <div className="row">
        <strong className="mono prose grow">
          <Revealed text={call.name} />
        </strong>
        {of > 1 && (
          <span className="muted small figure">
            {number} of {of}
          </span>
        )}
      </div>
      {call.description && (
        <p className="prose muted">
          <Revealed text={call.description} />
        </p>
      )}
      {call.form ? (
        <CallFormView call={call} form={call.form} questionsForm={questionsForm} />
      ) : (
        <CallBody call={call} number={number} preview={preview} />
      )}
      {isEdited && preview?.data?.calls[number - 1] && (
        <Callout tone="warning">
          This is what the agent asked for. Your edit takes its place, and is not compared with the files on
          disk.
        </Callout>
      )}
      {call.decision && <DecisionMade decision={call.decision} wentUnused={wentUnused} />}
      {controls}
      {coverage}
    </fieldset>
  );
}
