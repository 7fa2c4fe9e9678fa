import { useState, type ReactNode } from 'react';
import type { Json } from '#shared/json.ts';
import { visibleText } from '#shared/visible-text.ts';
import { Segmented } from '../ui/Segmented.tsx';
import { formDraft, jsonDraft, parseDraft, parseTyped, type Draft } from './argument-draft.ts';
import { DecisionForm } from './DecisionForm.tsx';
import { TypedInput } from './TypedInput.tsx';

interface ArgumentEditorProps {
  original: Json;
  onSubmit: (edited: Json) => void;
  onCancel: () => void;
}

export function ArgumentEditor({ original, onSubmit, onCancel }: ArgumentEditorProps): ReactNode {
  const [draft, setDraft] = useState(() => formDraft(original) ?? jsonDraft(original));
  const parsed = parseDraft(draft, original);
  const switchTo = (mode: Draft['mode']): void => {
    if ('value' in parsed) setDraft((mode === 'form' && formDraft(parsed.value)) || jsonDraft(parsed.value));
  };
  return (
    <DecisionForm
      submitLabel="Approve with edits"
      onSubmit={'value' in parsed ? () => onSubmit(parsed.value) : null}
      onCancel={onCancel}
    >
      {formDraft(original) && (
        <fieldset disabled={'problem' in parsed}>
          <Segmented
            label="Editor"
            options={{ form: 'Form', json: 'JSON' }}
            value={draft.mode}
            onChange={switchTo}
          />
        </fieldset>
      )}
      {draft.mode === 'json' ? (
        <TypedInput
          label="Arguments as JSON"
          type="json"
          text={draft.text}
          parsed={parsed}
          onChange={(text) => setDraft({ mode: 'json', text })}
        />
      ) : (
        draft.fields.map((field, index) => (
          <TypedInput
            key={field.name}
            label={visibleText(field.name)}
            hint={field.type === 'json' ? 'JSON' : field.type}
            type={field.type}
            text={field.text}
            parsed={parseTyped(field.type, field.text)}
            onChange={(text) =>
              setDraft({ mode: 'form', fields: draft.fields.with(index, { ...field, text }) })
            }
          />
        ))
      )}
    </DecisionForm>
  );
}
