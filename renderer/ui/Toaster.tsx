import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './Button.tsx';
import { TONE_ICONS } from './Callout.tsx';
import { Problems } from './Problems.tsx';
import { dismissToast, useToasts } from './toasts.ts';

export function Toaster(): ReactNode {
  const { toasts } = useToasts();
  return (
    <section className="toasts stack tight" aria-label="Messages" aria-live="polite">
      {toasts.map(({ id, tone, text, problems }) => {
        const Icon = TONE_ICONS[tone];
        return (
          <div key={id} className={`toast ${tone}`}>
            <Icon />
            <div className="grow stack tight">
              <p className="prose">{text}</p>
              {problems && <Problems problems={problems} />}
            </div>
            <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
          </div>
        );
      })}
    </section>
  );
}
