import type { TextRange } from '../search-words.ts';
import type { Session } from './session.ts';

/** Where in a step text can be. The index stores a bit for each, so new ones go at the end. */
export const TEXT_KINDS = ['user', 'assistant', 'reasoning', 'call', 'result', 'system', 'event'] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

/** A step that holds every word of a query. */
export interface SearchHit {
  sessionId: string;
  checkpointId: string;
  /** One line of the text that matches best. */
  snippet: string;
  /** Where the words are in `snippet`, in order and apart. */
  marks: TextRange[];
  kind: TextKind;
  /** The tool or event that the snippet is from. */
  name: string | null;
  step: number;
  position: number;
  branch: number;
  at: number | null;
  session: Pick<Session, 'title' | 'source' | 'project' | 'example'>;
}

export interface SearchPage {
  hits: SearchHit[];
  /** Pass it as `after` to go on; null at the end. A page may be short, or empty, and still not be the last. */
  next: number | null;
  /** Steps that the index has yet to take in. They are not searched. */
  unindexed: number;
}
