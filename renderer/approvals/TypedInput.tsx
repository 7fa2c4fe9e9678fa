import { CircleAlert } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Parsed, ValueType } from './argument-draft.ts';

interface TypedInputProps {
  label: string;
  hint?: string;
  type: ValueType;
  text: string;
  /** What the text stands for, where it can be wrong. */
  parsed?: Parsed | undefined;
  onChange: (text: string) => void;
}

export function TypedInput({ label, hint, type, text, parsed, onChange }: TypedInputProps): ReactNode {
  const id = useId();
  const problem = parsed && 'problem' in parsed ? parsed.problem : null;
  return (
    <div className="labelled">
      <div className="row">
        <label htmlFor={id}>{label}</label>
        {hint && <span className="muted hint">{hint}</span>}
      </div>
      {type === 'boolean' ? (
        <select
          id={id}
          className="input mono"
          value={text}
          onChange={(event) => onChange(event.target.value)}
        >
          <option>true</option>
          <option>false</option>
        </select>
      ) : (
        <textarea
          id={id}
          className="input mono"
          rows={1}
          spellCheck={false}
          value={text}
          aria-invalid={problem !== null}
          aria-describedby={`${id}-problem`}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
      <div id={`${id}-problem`} className="input-problem" aria-live="polite">
        {problem && (
          <>
            <CircleAlert /> {problem}
          </>
        )}
      </div>
    </div>
  );
}
