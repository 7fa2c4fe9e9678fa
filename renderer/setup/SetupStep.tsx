import { CircleCheck, CircleDashed, CircleMinus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Failure } from '../ui/Callout.tsx';
import { Status, type StatusLook } from '../ui/Status.tsx';

const LOOKS = {
  open: { label: 'To do', icon: CircleDashed, tone: 'neutral' },
  done: { label: 'Done', icon: CircleCheck, tone: 'success' },
  stuck: { label: 'Needs attention', icon: TriangleAlert, tone: 'warning' },
  needless: { label: 'Nothing to do yet', icon: CircleMinus, tone: 'neutral' },
} satisfies Record<string, StatusLook>;

export type SetupState = keyof typeof LOOKS;

export function SetupStatus({ state }: { state: SetupState }): ReactNode {
  return <Status {...LOOKS[state]} />;
}

interface SetupStepProps {
  title: string;
  /** Undefined while it is being read. */
  state: SetupState | undefined;
  /** What the step is for, and what it changes. */
  about: ReactNode;
  error: Error | null;
  children: ReactNode;
}

export function SetupStep({ title, state, about, error, children }: SetupStepProps): ReactNode {
  return (
    <li className="setup-step stack tight" aria-label={title} data-state={state}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        {state && <SetupStatus state={state} />}
      </div>
      <p className="muted prose">{about}</p>
      <Failure error={error} />
      {state && children}
    </li>
  );
}

/** One store, agent or project, with the place that its button changes. */
export function SetupRow(props: { name: string; detail: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="setup-row row">
      <div className="grow">
        <strong>{props.name}</strong>
        <div className="muted small prose">{props.detail}</div>
      </div>
      {props.children}
    </li>
  );
}
