import type { ReactNode } from 'react';
import { formatTime, NOT_RECORDED } from '#shared/format.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { useSources } from '../api/queries.ts';
import { FieldGroups } from '../content/Fields.tsx';
import { UsageSplit } from '../content/UsageSplit.tsx';
import { LineageTree } from '../debugging/LineageTree.tsx';
import { ResumeLine } from '../resume/ResumeLine.tsx';
import { ApprovalsHint } from '../stores/ApprovalsHint.tsx';
import { Fact, Section } from '../ui/Section.tsx';
import { SessionCost } from './SessionCost.tsx';

const asCode = (text: string | null): ReactNode => text && <code>{text}</code>;
const asTime = (at: number | null): ReactNode => at !== null && formatTime(at);

export function SessionTab({ session }: { session: SessionDetail }): ReactNode {
  const source = useSources().find(({ name }) => name === session.source);
  return (
    <div className="stack loose">
      {session.usage && (
        <Section title="Tokens, without inherited steps and subagents">
          <UsageSplit usage={session.usage} />
        </Section>
      )}
      {session.usageOutsideSteps && (
        <Section title="Tokens that belong to no step">
          <UsageSplit usage={session.usageOutsideSteps} />
        </Section>
      )}
      <SessionCost session={session} />
      <LineageTree sessionId={session.id} tags={{ [session.id]: 'this session' }} />
      <ResumeLine sessionId={session.id} offersRun />
      <Section title="About this session">
        <dl className="facts">
          <Fact label="Model">{session.model}</Fact>
          <Fact label="Tokens">{!session.usage && NOT_RECORDED}</Fact>
          <Fact label="Started">{asTime(session.startedAt)}</Fact>
          <Fact label="Last activity">{asTime(session.lastActivityAt)}</Fact>
          <Fact label="Project">{asCode(session.project)}</Fact>
          <Fact label="Worktree">{asCode(session.worktree)}</Fact>
          <Fact label="Branch">{asCode(session.branch)}</Fact>
          <Fact label="Store">{asCode(session.storePath) ?? 'Removed'}</Fact>
          <Fact label="Id">{asCode(session.id)}</Fact>
          <Fact label="Native id">{asCode(session.nativeId)}</Fact>
          <Fact label="Approvals">
            {source?.approvalsObstacle && (
              <ApprovalsHint source={source.name} obstacle={source.approvalsObstacle} />
            )}
          </Fact>
          <Fact label="Forks">{session.obstacles.fork}</Fact>
        </dl>
      </Section>
      <FieldGroups fields={session.fields} />
    </div>
  );
}
