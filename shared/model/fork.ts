import type { Guidance } from './field.ts';

export interface ForkPlan {
  /** The id proposed for the new run, or null when the agent picks it. Pass it back to get what was shown. */
  nativeId: string | null;
  path: string;
  /** Whether the user may choose another `path`. */
  pathIsChoosable: boolean;
  /** What will be written, as a sentence. */
  writes: string;
  /** Tools that would run on resuming, without asking. */
  toolsThatRunAgain: string[];
  warnings: string[];
  resume: Guidance;
}

export interface Fork {
  sessionId: string;
  nativeId: string;
  path: string;
  /** The command or line of code that continues it. */
  resume: string;
  guidance: Guidance;
}
