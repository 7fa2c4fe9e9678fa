export interface LikelySecret {
  /** Such as "GitHub token". */
  kind: string;
  /** The text around it where it was first seen, with every likely secret masked. */
  excerpt: string;
  /** It is a part of a native id, which is never masked. */
  inId: boolean;
}

export interface SecretsFound {
  /** Different ones, however often each occurs. */
  count: number;
  /** The first few. */
  examples: LikelySecret[];
}

export const BEST_EFFORT = 'Masking is best effort: read the export before you share it.';

export interface ExportSummary {
  bytes: number;
  secrets: SecretsFound;
}

/** What an import did with one session of a bundle. */
export interface ImportedSession {
  id: string;
  title: string;
  outcome: 'added' | 'updated' | 'unchanged' | 'skipped';
  /** Why it was skipped. */
  reason: string | null;
}

export interface ImportedBundle {
  path: string;
  sessions: ImportedSession[];
}
