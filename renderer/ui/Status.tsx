import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  CircleX,
  Hand,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionStatus } from '#shared/model/session.ts';
import type { Tone } from './Callout.tsx';

export interface StatusLook {
  label: string;
  icon: LucideIcon;
  tone: Tone;
}

export const SESSION_LOOKS: Record<SessionStatus, StatusLook> = {
  running: { label: 'Running', icon: CirclePlay, tone: 'info' },
  waiting: { label: 'Waiting', icon: Hand, tone: 'warning' },
  idle: { label: 'Idle', icon: CircleDashed, tone: 'neutral' },
  completed: { label: 'Completed', icon: CircleCheck, tone: 'success' },
  failed: { label: 'Failed', icon: CircleX, tone: 'error' },
  halted: { label: 'Halted', icon: CirclePause, tone: 'warning' },
};

export function Status({ label, icon: Icon, tone }: StatusLook): ReactNode {
  return (
    <span className={`status ${tone}`}>
      <Icon />
      {label}
    </span>
  );
}

export function Tag(props: {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}): ReactNode {
  const { tone = 'neutral', icon: Icon, title, children } = props;
  return (
    <span className={`tag ${tone}`} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
