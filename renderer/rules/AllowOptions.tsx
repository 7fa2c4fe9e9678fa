import type { ReactNode } from 'react';
import type { RuleDraft } from '#shared/model/rule.ts';

export function hasCommand({ conditions }: RuleDraft): boolean {
  return conditions.some(({ kind }) => kind === 'command');
}

interface AllowOptionsProps {
  rule: RuleDraft;
  onChange: (change: Partial<RuleDraft>) => void;
}

export function AllowOptions({ rule, onChange }: AllowOptionsProps): ReactNode {
  const option = (key: 'onlyTheseArguments' | 'inChains', label: string, hint: ReactNode): ReactNode => (
    <label className="rule-option">
      <input
        type="checkbox"
        checked={rule[key] ?? false}
        onChange={(event) => onChange({ [key]: event.target.checked })}
      />
      {label} <span className="muted small">{hint}</span>
    </label>
  );
  const takesAnyCommand = rule.conditions.length === 0 && !rule.onlyTheseArguments;
  return (
    <div className="stack tight">
      {option(
        'onlyTheseArguments',
        'Only these arguments',
        'A call with any other argument still waits for you.',
      )}
      {(rule.inChains || hasCommand(rule) || takesAnyCommand) &&
        option(
          'inChains',
          'Also in chains',
          <>
            Such as <code>a && b | c</code>, when rules allow every part.
          </>,
        )}
    </div>
  );
}
