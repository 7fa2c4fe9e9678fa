import type { Json } from '../json.ts';
import { describeRule, type Rule } from './rule.ts';

/** Some of the calls that an agent would stop asking about. With neither limit, it is every call of the tool. */
export interface Coverage {
  /** The tool's name, where `*` stands for anything. */
  tool: string;
  /** For a shell: the lines that fit this, where `*` stands for anything. */
  command?: string;
  /** For a tool on files: those below this folder, or anywhere if it is null. */
  folder?: string | null;
}

/** A standing permission that the agent offers with a request. The agent keeps it, and no longer asks. */
export interface Suggestion {
  /** A few words for a button. */
  label: string;
  /** Exactly what is granted, as the agent writes it in its settings. */
  permissions: string[];
  /** What that lets the agent do, where the permissions do not say so themselves. */
  effect?: string;
  /** The file that the agent will save it in. Null if it lasts only for the session. */
  savedIn: string | null;
  /** It also holds outside this project. */
  everywhere: boolean;
  covers: Coverage[];
  /** What the agent sent, and is given back. */
  native: Json;
}

export interface SuggestionWithBypasses extends Suggestion {
  /** The deny rules that could match a call which it covers. Only while the approval is pending. */
  bypasses: Rule[];
}

export const BYPASS_WARNING = 'These deny rules would never be consulted for the calls that it covers';

export function describeSaving({ savedIn }: Suggestion): string {
  return savedIn === null
    ? 'It is not saved, and ends with the session.'
    : `The agent saves it in ${savedIn}.`;
}

/** One sentence to a line. */
export function describeSuggestion(suggestion: SuggestionWithBypasses): string[] {
  const { label, permissions, effect, bypasses } = suggestion;
  return [
    `${label}: ${permissions.join(', ')}.`,
    ...(effect ? [effect] : []),
    describeSaving(suggestion),
    ...(bypasses.length > 0 ? [`${BYPASS_WARNING}:`] : []),
    ...bypasses.map((rule) => `${describeRule(rule)} (${rule.id}).`),
  ];
}
