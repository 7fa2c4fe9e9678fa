import { Check, ListChecks, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '#shared/format.ts';
import { CONDITION_VERBS, describeOptions, describeRule, type Rule } from '#shared/model/rule.ts';
import { call } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import { Revealed } from '../content/Revealed.tsx';
import { openDialog } from '../navigation/navigation.ts';
import { ActionButton } from '../stores/StoreButtons.tsx';
import { Button } from '../ui/Button.tsx';
import { Callout } from '../ui/Callout.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { Tag } from '../ui/Status.tsx';
import { Steady } from '../ui/Steady.tsx';
import { Ago } from '../ui/Time.tsx';
import { ONLY_WHEN_ASKED } from './RuleFields.tsx';
import { useScopeLabel } from './ScopeSelect.tsx';

function RuleRow({ rule, index }: { rule: Rule; index: number }): ReactNode {
  const { id, tool, conditions, reason, uses } = rule;
  const allows = rule.effect === 'allow';
  const scope = useScopeLabel(rule.scope);
  return (
    <li className="rule row padded" aria-label={describeRule(rule)}>
      <div className="grow stack tight">
        <div className="row">
          <Tag tone={allows ? 'success' : 'error'} icon={allows ? Check : X}>
            {allows ? 'Allow' : 'Deny'}
          </Tag>
          <strong className="mono prose">
            <Revealed text={tool} />
          </strong>
          {conditions.length === 0 && !rule.onlyTheseArguments && (
            <span className="muted">with any arguments</span>
          )}
          {describeOptions(rule).map((option) => (
            <Tag key={option}>{option}</Tag>
          ))}
        </div>
        {conditions.map(({ argument, kind, pattern }, place) => (
          <p key={place} className="prose">
            <span className="muted">
              {place === 0 ? 'when' : 'and'} {argument || 'the input'} {CONDITION_VERBS[kind]}{' '}
            </span>
            {kind !== 'any' && (
              <code>
                <Revealed text={pattern} />
              </code>
            )}
          </p>
        ))}
        {!allows && reason && <p className="prose muted">The agent is told: {reason}</p>}
        <p className="muted small prose">
          {scope} · decided {plural(uses, 'request')} · made <Ago at={rule.createdAt} /> · {id}
        </p>
      </div>
      <Steady className="row" layout={String(index)}>
        <Button onClick={() => openDialog({ type: 'rule', rule })}>Edit…</Button>
        <ActionButton action={() => call('rules.revoke', { id })}>Revoke</ActionButton>
      </Steady>
    </li>
  );
}

export function RulesView(): ReactNode {
  const rules = useApi('rules.list', {});
  return (
    <>
      <header className="bar">
        <h1 className="grow">Rules</h1>
        <Button icon={Plus} onClick={() => openDialog({ type: 'rule' })}>
          Add rule
        </Button>
      </header>
      <Loaded query={rules}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={ListChecks} title="No rules">
              A rule allows or denies a tool’s calls for you. Make one from an item in the inbox, or add one
              here. {ONLY_WHEN_ASKED}
            </Empty>
          ) : (
            <div className="scroll">
              <div className="page stack">
                <Callout tone="neutral">
                  {ONLY_WHEN_ASKED} A deny rule wins over an allow rule. If Stepback cannot tell whether a
                  rule matches, it asks you.
                </Callout>
                <ul className="card divided plain-list" aria-label="Rules">
                  {all.map((rule, index) => (
                    <RuleRow key={rule.id} rule={rule} index={index} />
                  ))}
                </ul>
              </div>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
