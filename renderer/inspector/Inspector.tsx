import { Tabs } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import type { Selection } from '../session/use-selection.ts';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Loaded } from '../ui/States.tsx';
import { ContextTab } from './ContextTab.tsx';
import { RawTab } from './RawTab.tsx';
import { SessionTab } from './SessionTab.tsx';
import { StateTab } from './StateTab.tsx';
import { StepTab } from './StepTab.tsx';
import './inspector.css';

export function Inspector({
  session,
  selection,
}: {
  session: SessionDetail;
  selection: Selection;
}): ReactNode {
  const [tab, setTab] = useState('Step');
  const ofStep = (show: (step: CheckpointDetail) => ReactNode): ReactNode => (
    <Loaded query={selection.detail}>
      {(step) => <ErrorBoundary key={step.id}>{show(step)}</ErrorBoundary>}
    </Loaded>
  );
  const tabs = {
    Step: ofStep((step) => (
      <StepTab session={session} step={step} onSelect={(id) => selection.select({ id, position: null })} />
    )),
    Context: ofStep((step) => <ContextTab checkpointId={step.id} />),
    State: ofStep((step) => <StateTab step={step} />),
    Raw: ofStep((step) => <RawTab checkpointId={step.id} />),
    Session: (
      <div className="scroll padded">
        <SessionTab session={session} />
      </div>
    ),
  };
  return (
    <Tabs.Root className="pane" value={tab} onValueChange={setTab}>
      <Tabs.List className="tabs" aria-label="Inspector">
        {Object.keys(tabs).map((name) => (
          <Tabs.Trigger key={name} value={name}>
            {name}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {Object.entries(tabs).map(([name, content]) => (
        <Tabs.Content key={name} value={name} className="tab-panel">
          {content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
