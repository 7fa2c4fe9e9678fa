import { Braces } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import { JsonTree } from '../content/JsonTree.tsx';
import { StateChanges } from '../content/StateChanges.tsx';
import { CopyButton } from '../ui/Button.tsx';
import { Section } from '../ui/Section.tsx';
import { Empty } from '../ui/States.tsx';

export function StateTab({ step: { state, stateChanges } }: { step: CheckpointDetail }): ReactNode {
  if (state === null && stateChanges.length === 0) {
    return (
      <Empty icon={Braces} title="No state">
        The agent saved only messages at this step.
      </Empty>
    );
  }
  return (
    <div className="scroll padded stack loose">
      <Section title="Changed in this step">
        {stateChanges.length > 0 ? (
          <StateChanges changes={stateChanges} />
        ) : (
          <p className="muted">Nothing changed.</p>
        )}
      </Section>
      <Section title="State after this step">
        <div className="snippet well">
          <div className="grow">
            <JsonTree value={state} />
          </div>
          <CopyButton text={() => JSON.stringify(state, null, 2)} what="the state" />
        </div>
      </Section>
    </div>
  );
}
