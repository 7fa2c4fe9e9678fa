import type { ReactNode } from 'react';

/** The engine's own wording, in which `backticks` mark a command. */
export function Sentences({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 ? (
      <code key={index} className="unbroken">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
