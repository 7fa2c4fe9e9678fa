import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { common, createLowlight } from 'lowlight';
import { memo, type ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { visibleText } from '#shared/visible-text.ts';
import { Clipped } from './Clipped.tsx';
import { Revealed } from './Revealed.tsx';

const MAX_HIGHLIGHTED_LENGTH = 50_000;
const lowlight = createLowlight(common);

interface CodeProps {
  text: string;
  /** A language's name or file ending. One that is not known gets no colours. */
  language?: string | undefined;
}

const Highlighted = memo(function Highlighted({ text, language }: CodeProps): ReactNode {
  // To highlight.js, "shell" is a terminal session with prompts.
  const grammar = language === 'shell' ? 'bash' : language;
  if (!grammar || text.length > MAX_HIGHLIGHTED_LENGTH || !lowlight.registered(grammar)) return text;
  return toJsxRuntime(lowlight.highlight(grammar, text), { Fragment, jsx, jsxs });
});

export function Code({ text, language, lines }: CodeProps & { lines?: number }): ReactNode {
  return (
    <Clipped text={text} lines={lines}>
      {(shown) => (
        <pre className="code">
          <Highlighted text={shown} language={language} />
        </pre>
      )}
    </Clipped>
  );
}

/** Code that someone is about to run or allow: never folded, and with nothing invisible. */
export function WholeCode({ text, language }: CodeProps): ReactNode {
  return (
    <pre className="code">
      {visibleText(text) === text ? (
        <Highlighted text={text} language={language} />
      ) : (
        <Revealed text={text} />
      )}
    </pre>
  );
}
