import { Fragment, type ReactNode } from 'react';
import type { SearchHit, TextKind } from '#shared/model/search.ts';
import { visibleText } from '#shared/visible-text.ts';
import './search.css';

export const TEXT_KIND_LABELS: Record<TextKind, string> = {
  user: 'User',
  assistant: 'Assistant',
  reasoning: 'Reasoning',
  call: 'Tool call',
  result: 'Tool result',
  system: 'System',
  event: 'Event',
};

/** What kind of text matched, and its snippet with the words marked. */
export function HitText({ hit: { kind, name, snippet, marks } }: { hit: SearchHit }): ReactNode {
  const part = (start?: number, end?: number): string => visibleText(snippet.slice(start, end));
  return (
    <div className="hit-text">
      <span className="hit-kind muted small truncate" title={name ?? undefined}>
        {TEXT_KIND_LABELS[kind]}
      </span>
      <span className="grow truncate">
        {marks.map(([start, end], index) => (
          <Fragment key={start}>
            {part(marks[index - 1]?.[1], start)}
            <mark>{part(start, end)}</mark>
          </Fragment>
        ))}
        {part(marks.at(-1)?.[1])}
      </span>
    </div>
  );
}
