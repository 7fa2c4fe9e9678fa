import { Check, Pencil, X } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import type { Json } from '#shared/json.ts';
import type { Choice, Decision } from '#shared/model/approval.ts';
import { Button } from '../ui/Button.tsx';
import { ArgumentEditor } from './ArgumentEditor.tsx';
import { DecisionForm } from './DecisionForm.tsx';
import { TypedInput } from './TypedInput.tsx';

interface DecisionControlsProps {
  choices: Choice[];
  /** What an edit starts from. Without it there is no edit. */
  editable?: Json | undefined;
  /** The decision covers several calls. */
  several?: boolean;
  /** The agent takes a rejection without a reason. */
  reasonless?: boolean;
  onDecide: (decision: Decision) => void;
}

export function DecisionControls({
  choices,
  editable,
  several,
  reasonless,
  onDecide,
}: DecisionControlsProps): ReactNode {
  const [form, setForm] = useState<'edit' | 'reject' | 'respond' | null>(null);
  const [text, setText] = useState('');
  const close = (): void => setForm(null);
  const all = several ? ' all' : '';
  // The second half of a double click was aimed at whatever was here before.
  const decideOnClick = (decision: Decision) => (event: MouseEvent) => {
    if (event.detail <= 1) onDecide(decision);
  };

  if (form === 'edit' && editable !== undefined) {
    return (
      <ArgumentEditor
        original={editable}
        onSubmit={(edited) => onDecide({ type: 'edit', arguments: edited })}
        onCancel={close}
      />
    );
  }
  if (form === 'reject') {
    const reject = (): void => onDecide({ type: 'reject', ...(text.trim() && { reason: text }) });
    return (
      <DecisionForm submitLabel={`Reject${all}`} onSubmit={reject} onCancel={close}>
        <TypedInput label="Reason" hint="optional" type="text" text={text} onChange={setText} />
      </DecisionForm>
    );
  }
  if (form === 'respond') {
    const respond = (): void => onDecide({ type: 'respond', message: text });
    return (
      <DecisionForm submitLabel="Send response" onSubmit={text.trim() ? respond : null} onCancel={close}>
        <TypedInput
          label="Response"
          hint="The tool does not run. The model gets this as its result."
          type="text"
          text={text}
          onChange={setText}
        />
      </DecisionForm>
    );
  }
  return (
    <div className="decision-row row wrap" data-decides>
      {choices.includes('approve') && (
        <Button variant="primary" icon={Check} data-key="a" onClick={decideOnClick({ type: 'approve' })}>
          Approve{all}
        </Button>
      )}
      {choices.includes('approve-for-session') && (
        <Button onClick={decideOnClick({ type: 'approve-for-session' })}>Approve for session</Button>
      )}
      {choices.includes('edit') && editable !== undefined && (
        <Button icon={Pencil} data-key="e" onClick={() => setForm('edit')}>
          Edit…
        </Button>
      )}
      {choices.includes('reject') && (
        <Button
          icon={X}
          data-key="r"
          onClick={reasonless ? decideOnClick({ type: 'reject' }) : () => setForm('reject')}
        >
          Reject{all}
          {reasonless ? '' : '…'}
        </Button>
      )}
      {choices.includes('respond') && <Button onClick={() => setForm('respond')}>Respond…</Button>}
      {choices.includes('abort') && (
        <Button title="Ends the agent's turn" onClick={decideOnClick({ type: 'abort' })}>
          Abort turn
        </Button>
      )}
    </div>
  );
}
