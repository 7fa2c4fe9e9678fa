import type { ReactNode } from 'react';
import { Sentences } from '../ui/Sentences.tsx';

export function AgentNotes({ notes }: { notes: string[] }): ReactNode {
  return (
    <ul className="agent-notes muted">
      {notes.map((note) => (
        <li key={note}>
          <Sentences text={note} />
        </li>
      ))}
    </ul>
  );
}
