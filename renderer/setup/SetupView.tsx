import type { ReactNode } from 'react';
import { useApi } from '../api/queries.ts';
import { useGuide } from '../navigation/guide.ts';
import { showView } from '../navigation/navigation.ts';
import { SourceList } from '../stores/SourceList.tsx';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/States.tsx';
import { showToast } from '../ui/toasts.ts';
import { ApprovalStep } from './ApprovalStep.tsx';
import { HookStep } from './HookStep.tsx';
import { SnapshotsStep } from './SnapshotsStep.tsx';
import { StoresStep } from './StoresStep.tsx';
import './setup.css';

function hideGuide(): void {
  useGuide.setState({ hidden: true });
  showView('sessions');
  showToast({ tone: 'success', text: 'The guide is hidden. You can open it again from Settings.' });
}

/** The guide for a newcomer. It remembers no progress: each step reads its state from the engine. */
export function SetupView(): ReactNode {
  const { hidden } = useGuide();
  return (
    <Loaded query={useApi('app.info', {}, { once: true })}>
      {({ libraryPath }) => (
        <div className="scroll setup">
          <div className="page stack loose">
            <header className="stack tight">
              <div className="row">
                <h1 className="grow">Welcome to Stepback</h1>
                {!hidden && (
                  <Button variant="quiet" onClick={hideGuide}>
                    Hide this guide
                  </Button>
                )}
              </div>
              <p className="muted">
                Read what your agents did, answer the tool calls that they wait on, and go back to any point
                of a run.
              </p>
            </header>
            <ol className="setup-steps plain-list stack loose" aria-label="First steps">
              <StoresStep libraryPath={libraryPath} />
              <HookStep />
              <SnapshotsStep libraryPath={libraryPath} />
              <ApprovalStep libraryPath={libraryPath} />
            </ol>
            <SourceList />
          </div>
        </div>
      )}
    </Loaded>
  );
}
