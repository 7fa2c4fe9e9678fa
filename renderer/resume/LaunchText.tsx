import type { ReactNode } from 'react';
import type { Launch } from '#shared/model/resume.ts';
import { Revealed } from '../content/Revealed.tsx';

/** Exactly what a button will start, and where. */
export function LaunchText({ launch }: { launch: Pick<Launch, 'shown' | 'folder'> }): ReactNode {
  return (
    <span className="prose">
      <code>
        <Revealed text={launch.shown} />
      </code>{' '}
      <span className="muted">in</span>{' '}
      <code>
        <Revealed text={launch.folder} />
      </code>
    </span>
  );
}
