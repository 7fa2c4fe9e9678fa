import { assignments } from './assignments.ts';
import { credentials } from './credentials.ts';
import { findingAt, type Finding } from './finding.ts';
import { confidenceOf, isInCapitals } from './names.ts';
import { namesOf, type Place } from './outline.ts';
import { prefixedKeys } from './prefixed-keys.ts';
import { privateKeys } from './private-keys.ts';
import type { Unfolded } from './unfold.ts';
import { isSecretValue } from './values.ts';

function isSecretAt(place: Place, value: string): boolean {
  // An item may be one of `api_keys`, or the second half of a pair. It is as often just the next name in a list.
  const isItem = place.role === 'item';
  return (isItem ? [place.previous, place.container.key] : namesOf(place)).some((name) => {
    const confidence = confidenceOf(name);
    if (!confidence || (isItem && name.includes(' '))) return false;
    return isSecretValue(value, name, isItem ? 'likely' : isInCapitals(name) ? 'sure' : confidence);
  });
}

function* keyedValues({ pieces, starts }: Unfolded): Generator<Finding> {
  for (const [index, { text, place }] of pieces.entries()) {
    const start = starts[index] ?? 0;
    // A private key has been found already, and keeps its first and last line.
    if (place && isSecretAt(place, text) && !text.startsWith('-----BEGIN'))
      yield findingAt('Named secret', start, start + text.length);
  }
}

/** Those that know more of a secret's kind come first. */
export function findSecrets(unfolded: Unfolded): Finding[] {
  const { text } = unfolded;
  return [
    ...privateKeys(text),
    ...prefixedKeys(text),
    ...credentials(text),
    ...keyedValues(unfolded),
    ...assignments(text),
  ];
}
