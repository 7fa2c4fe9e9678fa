import { CheckCheck } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Approval, Decision } from '#shared/model/approval.ts';
import { describeRule } from '#shared/model/rule.ts';
import { BYPASS_WARNING, describeSaving, type SuggestionWithBypasses } from '#shared/model/suggestion.ts';
import { ApproveButton } from '../commands/ApproveButton.tsx';
import { Revealed } from '../content/Revealed.tsx';
import { Callout } from '../ui/Callout.tsx';
import { Steady } from '../ui/Steady.tsx';
import { useDrafts, type FormPlace } from './drafts.ts';
import './suggestions.css';

interface SuggestionViewProps {
  suggestion: SuggestionWithBypasses;
  disabled: boolean;
  onChoose: () => void;
}

function SuggestionView({ suggestion, disabled, onChoose }: SuggestionViewProps): ReactNode {
  const { label, permissions, effect, bypasses } = suggestion;
  const terms = useId();
  return (
    <li className="suggestion stack tight">
      <div id={terms} className="stack tight">
        <div className="row wrap">
          {permissions.map((permission, index) => (
            <code key={index} className="permission well mono prose">
              <Revealed text={permission} />
            </code>
          ))}
        </div>
        <p className="prose muted">
          {effect && `${effect} `}
          <Revealed text={describeSaving(suggestion)} />
        </p>
        {bypasses.length > 0 && (
          <Callout tone="warning">
            {BYPASS_WARNING}:
            <ul className="bypassed-rules">
              {bypasses.map((rule) => (
                <li key={rule.id}>
                  <Revealed text={describeRule(rule)} />
                </li>
              ))}
            </ul>
          </Callout>
        )}
      </div>
      <div className="row">
        <ApproveButton icon={CheckCheck} aria-describedby={terms} disabled={disabled} onApprove={onChoose}>
          {label}
        </ApproveButton>
      </div>
    </li>
  );
}

interface SuggestionsProps {
  call: Approval['calls'][number];
  place: FormPlace;
  onDecide: (decision: Decision) => void;
}

/** The standing permissions that the agent offers with a call. Each approves the call as it was asked. */
export function Suggestions({ call: { suggestions = [] }, place, onDecide }: SuggestionsProps): ReactNode {
  const { form } = useDrafts(place);
  if (place.ended || suggestions.length === 0) return null;
  // A rule that is made meanwhile adds a warning, which has to be seen first.
  const layout = suggestions.flatMap(({ bypasses }) => bypasses.map(describeRule)).join();
  return (
    <Steady className="approval-part stack tight" aria-label="The agent suggests" layout={layout}>
      <span className="heading">The agent suggests</span>
      <ul className="plain-list stack">
        {suggestions.map((suggestion, index) => (
          <SuggestionView
            key={index}
            suggestion={suggestion}
            disabled={form !== undefined}
            onChoose={() => onDecide({ type: 'approve', suggestion: index + 1 })}
          />
        ))}
      </ul>
    </Steady>
  );
}
