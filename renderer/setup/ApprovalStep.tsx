import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { FIRST_SCREEN } from '#shared/first-screen.ts';
import { plural } from '#shared/format.ts';
import { useApi } from '../api/queries.ts';
import { showView } from '../navigation/navigation.ts';
import { TryDemoButton } from '../stores/DemoButtons.tsx';
import { Button } from '../ui/Button.tsx';
import { SetupStep } from './SetupStep.tsx';

export function ApprovalStep({ libraryPath }: { libraryPath: string }): ReactNode {
  const answered = useApi('approvals.list', { states: ['decided', 'delivered', 'applied'], limit: 1 });
  const waiting = useApi('approvals.list', FIRST_SCREEN['approvals.list']).data?.total ?? 0;
  return (
    <SetupStep
      title="Answer a first request"
      state={answered.data && (answered.data.total > 0 ? 'done' : 'open')}
      error={answered.error}
      about={
        <>
          The demo is a scripted agent that needs no key and no other step. It asks before it edits a file,
          and works only in <code>{libraryPath}.examples</code>
        </>
      }
    >
      <div className="row wrap">
        {waiting > 0 && (
          <Button variant="primary" icon={Inbox} onClick={() => showView('inbox')}>
            See {plural(waiting, 'waiting request')}
          </Button>
        )}
        <TryDemoButton />
      </div>
    </SetupStep>
  );
}
