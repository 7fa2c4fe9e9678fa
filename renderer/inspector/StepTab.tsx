import type { ReactNode } from 'react';
import { formatCount, formatDuration, formatTime, NOT_RECORDED } from '#shared/format.ts';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { toEntries, type StepEntry } from '#shared/conversation/entries.ts';
import { EntryView } from '../content/EntryView.tsx';
import { FieldGroups } from '../content/Fields.tsx';
import { SessionLink } from '../content/SessionLink.tsx';
import { StateChanges } from '../content/StateChanges.tsx';
import { KIND_LABELS } from '../content/step-looks.ts';
import { UsageSplit } from '../content/UsageSplit.tsx';
import { TroubleNotes } from '../timeline/TroubleMarks.tsx';
import { Batched } from '../ui/Batched.tsx';
import { Callout } from '../ui/Callout.tsx';
import { Fact, Section } from '../ui/Section.tsx';
import { StepApprovals } from './StepApprovals.tsx';
import { useEditedArguments } from './use-session-approvals.ts';

function StepFacts({ step }: { step: CheckpointDetail }): ReactNode {
  return (
    <dl className="facts">
      <Fact label="Node">{step.node}</Fact>
      <Fact label="Next">{step.next.join(', ')}</Fact>
      <Fact label="Subgraph">{step.subgraph}</Fact>
      <Fact label="Namespace">{step.namespace && <code>{step.namespace}</code>}</Fact>
      <Fact label="Model">{step.model}</Fact>
      <Fact label="Tokens">
        {step.inherited
          ? 'Counted in the session that this step was inherited from'
          : !step.usage && NOT_RECORDED}
      </Fact>
      <Fact label="Context size">
        {step.contextTokens !== null && `${formatCount(step.contextTokens)} tokens`}
      </Fact>
      <Fact label="Origin">
        {step.origin === 'stored' ? 'Stored by the agent' : 'Rebuilt from the agent’s log'}
      </Fact>
      <Fact label="Id">
        <code>{step.id}</code>
      </Fact>
      <Fact label="Native id">
        <code>{step.nativeId}</code>
      </Fact>
    </dl>
  );
}

interface StepTabProps {
  session: SessionDetail;
  step: CheckpointDetail;
  onSelect: (checkpointId: string) => void;
  withApprovals: boolean;
}

export function StepTab({ session, step, onSelect, withApprovals }: StepTabProps): ReactNode {
  const entries = toEntries(step.items, step.counterparts);
  const callIds = new Set(step.tools.map((tool) => tool.callId));
  const offspring = session.children.filter(
    (child) => child.parentCheckpointId === step.id && !callIds.has(child.parentCallId ?? ''),
  );
  const links = { subagents: session.children, edits: useEditedArguments(session.id), onSelect };
  const show = (entry: StepEntry, index: number): ReactNode => (
    <EntryView key={index} entry={entry} links={links} />
  );
  return (
    <div className="scroll padded stack loose">
      <div className="stack">
        <div className="row">
          <h2 className="grow truncate">
            Step {step.step} <span className="muted">· {step.node ?? KIND_LABELS[step.kind]}</span>
          </h2>
          <span className="muted small figure">
            {[
              step.at !== null && formatTime(step.at),
              step.durationMs !== null && formatDuration(step.durationMs),
            ]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </div>
        {withApprovals && <StepApprovals session={session} checkpointId={step.id} />}
        <TroubleNotes step={step} />
        {step.error !== null && <Callout tone="error">{step.error}</Callout>}
        <Batched rows={entries}>{show}</Batched>
        {step.items.length === 0 && <p className="muted">This step added no messages.</p>}
        {offspring.length > 0 && (
          <div className="card divided">
            {offspring.map((child) => (
              <SessionLink key={child.id} session={child} />
            ))}
          </div>
        )}
      </div>
      {step.stateChanges.length > 0 && (
        <Section title="State changes">
          <StateChanges changes={step.stateChanges} size={8} />
        </Section>
      )}
      {step.usage && !step.inherited && (
        <Section title="Tokens">
          <UsageSplit usage={step.usage} />
        </Section>
      )}
      <FieldGroups fields={step.fields} />
      <Section title="About this step">
        <StepFacts step={step} />
      </Section>
    </div>
  );
}
