import { useState, type ReactNode } from 'react';
import type { Json } from '#shared/json.ts';
import { Segmented } from '../ui/Segmented.tsx';
import { parseTyped } from './argument-draft.ts';
import { DecisionForm } from './DecisionForm.tsx';
import { TypedInput } from './TypedInput.tsx';

const MODES = {
  text: { submit: 'Send as text', hint: 'The agent gets a string, exactly as typed.' },
  json: { submit: 'Send as JSON', hint: 'The agent gets the value: true, 42, "yes" or an object.' },
};

export function AnswerForm({ onAnswer }: { onAnswer: (value: Json) => void }): ReactNode {
  const [mode, setMode] = useState<keyof typeof MODES>('text');
  const [text, setText] = useState('');
  const parsed = text === '' ? undefined : parseTyped(mode, text);
  return (
    <DecisionForm
      submitLabel={MODES[mode].submit}
      onSubmit={parsed && 'value' in parsed ? () => onAnswer(parsed.value) : null}
    >
      <Segmented
        label="Kind of answer"
        options={{ text: 'Text', json: 'JSON' }}
        value={mode}
        onChange={setMode}
      />
      <TypedInput
        label="Your answer"
        hint={MODES[mode].hint}
        type={mode}
        text={text}
        parsed={parsed}
        onChange={setText}
      />
    </DecisionForm>
  );
}
