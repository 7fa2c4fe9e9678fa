import { endOf, type Span } from './finding.ts';
import type { Confidence } from './names.ts';
import { openQuoteIn } from './value-ends.ts';
import { isSecretValue } from './values.ts';

/** A telling name where it stands. */
export interface Site {
  text: string;
  name: string;
  confidence: Confidence;
  /** Its line, up to it. */
  before: string;
  /** Where it ends. */
  at: number;
}

/** Gives the secret's spans, none if the value is no secret, or null if the text has another syntax. */
export type Syntax = (site: Site) => Span[] | null;

/** What may come before a setting on its line: a number, a file's name, and the marks of diffs, lists and comments. */
export const MARGIN = /^(?:[\w./-]+:)?[ \t]*(?:\d+(?:[\t:|→-]|\xe2\x86\x92))?[ \t+#;>*-]*$/;

export function ifSecret(site: Site, span: Span, confidence = site.confidence): Span[] {
  return isSecretValue(site.text.slice(span.start, span.end), site.name, confidence) ? [span] : [];
}

/** Where `pattern` ends if it follows the name. */
export function past({ text, at }: Site, pattern: RegExp): number | null {
  const end = endOf(pattern, text, at);
  return end > at ? end : null;
}

/** The quote that is open at `at`, counting from the start of the name's line. */
export function enclosingAt({ text, before, name, at: nameEnd }: Site, at: number): string {
  return openQuoteIn(before + name + text.slice(nameEnd, at));
}
