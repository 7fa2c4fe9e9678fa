import { ArrowRight, CircleX, Hand, Layers, Pause, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { failedNodes } from '#shared/failed-nodes.ts';
import { formatDuration } from '#shared/format.ts';
import { doubtNotes, markedTokens } from '#shared/usage-text.ts';
import { isJsonObject, parseJsonOrText } from '#shared/json.ts';
import type { Checkpoint, ToolMark } from '#shared/model/checkpoint.ts';
import type { RelatedSession, SessionDetail } from '#shared/model/session.ts';
import { summarizeValue } from '#shared/summary.ts';
import { RELATION_ICONS } from '../content/SessionMarks.tsx';
import { KIND_LABELS, OUTCOME_LOOKS, stoppedBefore, subgraphLabel } from '../content/step-looks.ts';
import { Tag } from '../ui/Status.tsx';
import { TroubleTags } from './TroubleMarks.tsx';

const MAX_TOOLS = 3;

/** Arguments and results are often JSON, whose braces and quotes would take most of a row. */
export function readable(preview: string): string {
  const value = parseJsonOrText(preview);
  return isJsonObject(value) ? summarizeValue(value) : preview;
}

function Tool({ name, outcome, count }: ToolMark & { count: number }): ReactNode {
  const look = outcome && outcome !== 'unknown' ? OUTCOME_LOOKS[outcome] : null;
  const Icon = look?.icon ?? Wrench;
  return (
    <span className={`step-tool mono ${look?.tone ?? 'neutral'}`}>
      <Icon />
      {name ?? 'result'}
      {count > 1 && ` ×${count}`}
      {look && <span className="visually-hidden"> {look.label}</span>}
    </span>
  );
}

function countRepeats(tools: ToolMark[]): (ToolMark & { count: number })[] {
  const alike = Map.groupBy(tools, ({ name, outcome }) => `${outcome} ${name}`);
  return [...alike.values()].flatMap((group) => (group[0] ? { ...group[0], count: group.length } : []));
}

function Offspring({ sessions }: { sessions: RelatedSession[] }): ReactNode {
  return [...Map.groupBy(sessions, (session) => session.relation ?? 'fork')].map(([relation, group]) => (
    <Tag
      key={relation}
      tone="info"
      icon={RELATION_ICONS[relation]}
      title={group.map(({ title }) => title).join('\n')}
    >
      {group.length > 1 ? `${group.length} ${relation}s` : relation}
    </Tag>
  ));
}

interface StepSummaryProps {
  step: Checkpoint;
  session: SessionDetail;
  /** The session has both stored and rebuilt steps. */
  mixedOrigins: boolean;
}

export function StepSummary({ step, session, mixedOrigins }: StepSummaryProps): ReactNode {
  const stopped = stoppedBefore(session, step);
  const failed = failedNodes(step).join(', ');
  const tools = countRepeats(step.tools);
  return (
    <div className="grow">
      <div className="step-line">
        <span className="grow truncate">
          <span className="step-name">{step.node ?? KIND_LABELS[step.kind]}</span>
          {tools.slice(0, MAX_TOOLS).map((tool, index) => (
            <Tool key={index} {...tool} />
          ))}
          {tools.length > MAX_TOOLS && <span className="step-tool small">+{tools.length - MAX_TOOLS}</span>}
        </span>
        <TroubleTags step={step} />
        {step.pendingCount > 0 && (
          <Tag tone="warning" icon={Hand}>
            needs approval
          </Tag>
        )}
        {failed && <ArrowRight className="muted" aria-label="then" />}
        {step.error !== null && (
          <Tag tone="error" icon={CircleX} title={step.error}>
            <span className="truncate">{`${failed} failed`.trim()}</span>
          </Tag>
        )}
        {step.usage && (
          <span className="small figure" title={['Tokens', ...doubtNotes(step.usage)].join('\n')}>
            {markedTokens(step.usage)}
          </span>
        )}
        {step.inherited && <span className="small muted">inherited</span>}
      </div>
      <div className="step-line small muted">
        {step.namespace && (
          <Tag icon={Layers} title={`Subgraph ${step.namespace}`}>
            <span className="truncate">{subgraphLabel(step)}</span>
          </Tag>
        )}
        <span className="grow truncate">{readable(step.preview) || step.error}</span>
        <Offspring sessions={session.children.filter((child) => child.parentCheckpointId === step.id)} />
        {stopped && (
          <Tag tone="warning" icon={Pause}>
            <span className="truncate">{stopped}</span>
          </Tag>
        )}
        {mixedOrigins && step.origin === 'stored' && (
          <Tag title="The agent saved this checkpoint itself. Stepback rebuilt the unmarked steps from the agent’s log.">
            stored
          </Tag>
        )}
        {step.durationMs !== null && <span className="figure">{formatDuration(step.durationMs)}</span>}
      </div>
    </div>
  );
}
