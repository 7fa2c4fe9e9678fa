// oxlint-disable jsx-a11y/no-noninteractive-tabindex -- The list scrolls, so the keyboard must reach it.
import type { ReactNode } from 'react';
import { formatCount, plural } from '#shared/format.ts';
import { BEST_EFFORT, type SecretsFound } from '#shared/model/exchange.ts';
import { visibleText } from '#shared/visible-text.ts';
import { Callout } from '../ui/Callout.tsx';

/** The examples list such secrets first, so they have one if the export does. */
export function hasSecretInId({ examples }: SecretsFound): boolean {
  return examples.some(({ inId }) => inId);
}

function Verdict({ secrets, redact }: { secrets: SecretsFound; redact: boolean }): ReactNode {
  const { count } = secrets;
  const found = plural(count, 'likely secret');
  if (count === 0)
    return (
      <Callout tone="neutral">
        No likely secret was found. The search is best effort: read the export before you share it.
      </Callout>
    );
  if (!redact)
    return <Callout tone="warning">This export holds {found}. Mask secrets before you share it.</Callout>;
  if (hasSecretInId(secrets))
    return (
      <Callout tone="warning">
        This export holds {found}. A secret in a native id cannot be masked, and stays in the export.{' '}
        {BEST_EFFORT}
      </Callout>
    );
  return (
    <Callout tone="info">
      {found} will be masked. {BEST_EFFORT}
    </Callout>
  );
}

/** `secrets` is undefined while the export is being searched. They are never shown, masked or not. */
export function SecretsPreview({ secrets, redact }: { secrets?: SecretsFound; redact: boolean }): ReactNode {
  if (!secrets) return <Callout tone="neutral">Looking for secrets…</Callout>;
  const { count, examples } = secrets;
  return (
    <>
      <Verdict secrets={secrets} redact={redact} />
      {count > 0 && (
        <ul className="export-secrets plain-list card divided" aria-label="Likely secrets" tabIndex={0}>
          {examples.map(({ kind, excerpt, inId }, index) => (
            <li key={index}>
              <span className="muted small">
                {kind}
                {inId && <strong> · in a native id, which cannot be masked</strong>}
              </span>
              <div className="mono">{visibleText(excerpt.replace(/\s+/g, ' '))}</div>
            </li>
          ))}
          {count > examples.length && (
            <li className="muted">and {formatCount(count - examples.length)} more</li>
          )}
        </ul>
      )}
    </>
  );
}
