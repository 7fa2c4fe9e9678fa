import type { ReactNode } from 'react';
import type { Guidance, Snippet } from '#shared/model/field.ts';
import { useRunnable } from '../api/runnable.ts';
import { CopyButton } from '../ui/Button.tsx';
import { Callout } from '../ui/Callout.tsx';
import { Sentences } from '../ui/Sentences.tsx';
import { WholeCode } from './Code.tsx';

function SnippetView({ label, language, code }: Snippet): ReactNode {
  const text = useRunnable(code);
  return (
    <figure className="stack tight">
      <figcaption className="heading">{label}</figcaption>
      <div className="snippet">
        <WholeCode text={text} language={language} />
        <CopyButton text={text} what={label} />
      </div>
    </figure>
  );
}

export function GuidanceView({ guidance }: { guidance: Guidance }): ReactNode {
  return (
    <div className="guidance stack">
      {guidance.text && (
        <p className="prose">
          <Sentences text={guidance.text} />
        </p>
      )}
      {guidance.snippets?.map((snippet, index) => (
        <SnippetView key={index} {...snippet} />
      ))}
      {guidance.warning && (
        <Callout tone="warning">
          <Sentences text={guidance.warning} />
        </Callout>
      )}
    </div>
  );
}
