import { useState, type ReactNode } from 'react';
import { plural } from '#shared/format.ts';
import { CopyButton } from '../ui/Button.tsx';
import { clip } from './clip.ts';

const GROWTH = 8;

interface ClippedProps {
  text: string;
  lines?: number;
  children: (shown: string) => ReactNode;
}

/** Shows a long text a part at a time, since a result may be megabytes. */
export function Clipped({ text, lines = 30, children }: ClippedProps): ReactNode {
  const [limit, setLimit] = useState(lines);
  const shown = clip(text, limit);
  const hidden = text.length - shown.length;
  return (
    <>
      {children(shown)}
      {(hidden > 0 || limit > lines) && (
        <div className="clip-controls row small">
          {hidden > 0 && (
            <button type="button" className="link" onClick={() => setLimit(limit * GROWTH)}>
              Show more
            </button>
          )}
          {limit > lines && (
            <button type="button" className="link" onClick={() => setLimit(lines)}>
              Show less
            </button>
          )}
          <span className="muted grow">{hidden > 0 && `${plural(hidden, 'character')} folded`}</span>
          <CopyButton text={text} what="all of it" />
        </div>
      )}
    </>
  );
}
