import type { ReactNode } from 'react';
import type { Approval } from '#shared/model/approval.ts';

function keysFor({ state, calls, terminal, hasSession }: Approval): Record<string, string | false> {
  const pending = state === 'pending';
  const choices = (pending && calls.find(({ decision }) => !decision)?.choices) || [];
  return {
    a: choices.includes('approve') && 'approve',
    e: choices.includes('edit') && 'edit',
    r: choices.includes('reject') && 'reject',
    t: pending && terminal && 'terminal',
    o: hasSession && 'open',
  };
}

/** The keys for the selected item: an approval, or else a turn. */
export function KeyHints({ approval }: { approval: Approval | undefined }): ReactNode {
  const keys = { j: 'next', k: 'previous', ...(approval ? keysFor(approval) : { d: 'dismiss', o: 'open' }) };
  return (
    <p className="key-hints muted small">
      {Object.entries(keys).map(
        ([key, action]) =>
          action && (
            <span key={key}>
              <kbd>{key.toUpperCase()}</kbd> {action}
            </span>
          ),
      )}
    </p>
  );
}
