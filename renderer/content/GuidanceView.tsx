import type { ReactNode } from 'react';
import type { Guidance } from '#shared/model/field.ts';
import { CopyButton } from '../ui/Button.tsx';
import { Callout } from '../ui/Callout.tsx';
import { Sentences } from '../ui/Sentences.tsx';
import { WholeCode } from './Code.tsx';

/** `children` go between the text and what to run. */
export function GuidanceView({
  guidance,
  children,
}: {
  guidance: Guidance;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="guidance stack">
      {guidance.text && (
        <p className="prose">
          <Sentences text={guidance.text} />
        </p>
      )}
      {children}
      {guidance.snippets?.map(({ label, language, code }, index) => (
        <figure key={index} className="stack tight">
          <figcaption className="heading">{label}</figcaption>
          <div className="snippet">
            <WholeCode text={code} language={language} />
            <CopyButton text={code} what={label} />
          </div>
        </figure>
      ))}
      {guidance.warning && (
        <Callout tone="warning">
          <Sentences text={guidance.warning} />
        </Callout>
      )}
    </div>
  );
}
