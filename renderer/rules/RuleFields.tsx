import type { ReactNode } from 'react';
import type { Approval } from '#shared/model/approval.ts';
import type { RuleDraft } from '#shared/model/rule.ts';
import { Callout } from '../ui/Callout.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { ConditionsEditor } from './ConditionsEditor.tsx';
import { ScopeSelect } from './ScopeSelect.tsx';
import './rules.css';

export const ONLY_WHEN_ASKED =
  'A rule applies only when the agent asks. It cannot stop a call that the agent runs without asking.';

export function isComplete({ tool, conditions }: RuleDraft): boolean {
  return tool !== '' && conditions.every(({ pattern }) => pattern !== '');
}

interface RuleFieldsProps {
  rule: RuleDraft;
  approval?: Approval;
  onChange: (rule: RuleDraft) => void;
}

export function RuleFields({ rule, approval, onChange }: RuleFieldsProps): ReactNode {
  const change = (part: Partial<RuleDraft>): void => onChange({ ...rule, ...part });
  return (
    <>
      <div className="row rule-head">
        <Segmented
          label="Effect"
          options={{ allow: 'Allow', deny: 'Deny' }}
          value={rule.effect}
          onChange={(effect) => change({ effect })}
        />
        <label className="labelled grow">
          Tool
          <input
            className="input mono"
            placeholder="Its name, where * stands for anything"
            value={rule.tool}
            onChange={(event) => change({ tool: event.target.value.trim() })}
          />
        </label>
      </div>
      <ConditionsEditor conditions={rule.conditions} onChange={(conditions) => change({ conditions })} />
      {rule.effect === 'allow' && rule.conditions.length === 0 && (
        <Callout tone="warning">With no condition, this allows the tool with any arguments.</Callout>
      )}
      <ScopeSelect scope={rule.scope} approval={approval} onChange={(scope) => change({ scope })} />
      {rule.effect === 'deny' && (
        <label className="labelled">
          What the agent is told
          <input
            className="input"
            placeholder="Optional"
            value={rule.reason ?? ''}
            onChange={(event) => change({ reason: event.target.value || undefined })}
          />
        </label>
      )}
      <p className="muted small">{ONLY_WHEN_ASKED}</p>
    </>
  );
}
