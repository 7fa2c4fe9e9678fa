import { Archive, Bot, GitFork, Import, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Relation, Session } from '#shared/model/session.ts';
import { Tag } from '../ui/Status.tsx';

export const RELATION_ICONS = { fork: GitFork, subagent: Bot };

export function RelationTag({ relation }: { relation: Relation | null }): ReactNode {
  return relation && <Tag icon={RELATION_ICONS[relation]}>{relation}</Tag>;
}

export function SessionMarks({ session }: { session: Session }): ReactNode {
  return (
    <>
      {session.pinned && <Tag icon={Pin}>pinned</Tag>}
      <RelationTag relation={session.relation} />
      {session.example && <Tag>{session.demo ? 'demo' : 'example'}</Tag>}
      {session.imported && (
        <Tag icon={Import} title="It was imported from a bundle, and is in none of your stores">
          {['imported', session.imported.partial && 'in part', session.imported.redacted && '· redacted']
            .filter(Boolean)
            .join(' ')}
        </Tag>
      )}
      {session.kept && (
        <Tag icon={Archive} title="The agent no longer has this session">
          kept by Stepback
        </Tag>
      )}
    </>
  );
}
