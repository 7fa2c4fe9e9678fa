import type { ReactNode } from 'react';
import type { Snippet } from '#shared/model/field.ts';
import { GuidanceView } from '../content/GuidanceView.tsx';

export function McpSettings({ snippets }: { snippets: Snippet[] }): ReactNode {
  return (
    <section className="card padded stack" aria-label="History for agents">
      <div>
        <h3>Let an agent search your past runs</h3>
        <p className="muted prose">
          Run the command for your agent once, in a terminal. The agent can then read the runs of the project
          that it works in, with likely secrets masked, and sends what it reads to its model. It cannot
          approve, change or start anything.
        </p>
      </div>
      <GuidanceView guidance={{ text: '', snippets }} />
    </section>
  );
}
