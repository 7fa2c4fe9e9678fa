import type { ReactNode } from 'react';
import { useApi } from '../api/queries.ts';
import { Sentences } from '../ui/Sentences.tsx';
import { describeSetUp } from './agent-set-up.ts';

/** How a source's calls reach the inbox. `obstacle` says what to set up, which the user may have done. */
export function ApprovalsHint({ source, obstacle }: { source: string; obstacle: string }): ReactNode {
  const agents = useApi('agents.list', {});
  const agent = agents.data?.find((each) => each.source === source);
  return !agents.isPending && <Sentences text={(agent && describeSetUp(agent)) ?? obstacle} />;
}
