import type { ReactNode } from 'react';
import { revealRuns } from '#shared/visible-text.ts';

/** Text with its control, zero-width and bidirectional characters spelled out. */
export function Revealed({ text }: { text: string }): ReactNode {
  return revealRuns(text).map((run, index) =>
    run.revealed ? (
      <mark key={index} className="revealed" title="A character that would be invisible">
        {run.text}
      </mark>
    ) : (
      run.text
    ),
  );
}
