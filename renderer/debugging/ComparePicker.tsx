import { useState, type ReactNode } from 'react';
import type { Session } from '#shared/model/session.ts';
import { useApi } from '../api/queries.ts';
import { Picker, type Choice } from '../commands/Picker.tsx';
import { SessionChoice, sessionHasWords, useMatchingSessions } from '../commands/session-choices.tsx';
import { showComparison } from '../navigation/navigation.ts';

const SESSIONS = 30;

/** A fork's parent comes first, so that Enter alone compares the two. */
export function ComparePicker({
  sessionId,
  checkpointId,
}: {
  sessionId: string;
  checkpointId: string | null;
}): ReactNode {
  const [text, setText] = useState('');
  const session = useApi('sessions.get', { id: sessionId }).data;
  const step = useApi('checkpoints.get', checkpointId ? { id: checkpointId } : null).data;
  const family = useApi('compare.family', { id: sessionId }).data?.rows ?? [];
  const matching = useMatchingSessions(text, SESSIONS);

  const parent = session?.relation === 'fork' ? session.parent : null;
  const listed = new Set([sessionId]);
  const choicesOf = (group: string, sessions: Session[]): Choice[] =>
    sessions
      .filter((other) => sessionHasWords(other, text) && !listed.has(other.id) && listed.add(other.id))
      .map((other) => ({
        id: other.id,
        group,
        content: <SessionChoice session={other} />,
        choose: () =>
          other.id === parent?.id ? showComparison(other.id, sessionId) : showComparison(sessionId, other.id),
      }));
  const branch = session?.branches.find(({ number }) => number === step?.branch);
  const isAside = branch && !branch.namespace && branch.number !== session?.head?.branch;
  const ownBranch: Choice[] =
    step && isAside && text === ''
      ? [
          {
            id: step.id,
            group: 'This session',
            content: `The branch up to step ${step.step}, against the latest branch`,
            choose: () => showComparison(step.id, sessionId),
          },
        ]
      : [];

  const choices = [
    ...choicesOf('Its parent', parent ? [parent] : []),
    ...choicesOf(
      'Its forks',
      session?.children.filter(({ relation }) => relation === 'fork').toReversed() ?? [],
    ),
    ...ownBranch,
    ...choicesOf('Its family', family),
    ...choicesOf('Other sessions', matching),
  ];
  return (
    <Picker
      title="Compare with"
      placeholder="Type a session’s title"
      text={text}
      onTextChange={setText}
      choices={session ? choices : []}
      empty={text ? 'No other session matches.' : 'There is no other session. Fork this one, or add a store.'}
    />
  );
}
