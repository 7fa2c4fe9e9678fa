import type { ReactNode } from 'react';
import { useRunnable } from '../api/runnable.ts';

function Command({ code }: { code: string }): ReactNode {
  return <code className="unbroken">{useRunnable(code)}</code>;
}

/** The engine's own wording, in which `backticks` mark a command. */
export function Sentences({ text }: { text: string }): ReactNode {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 ? <Command key={index} code={part} /> : part));
}
