import type { Findings } from './detect.ts';

export interface PassResult {
  sessions: number;
  checkpoints: number;
  /** The store as a whole could not be read. The cause is among its problems. */
  failed: boolean;
}

export const NO_PASS: PassResult = { sessions: 0, checkpoints: 0, failed: false };

/** Brings the library up to date with stores, in this thread or in a worker. */
export interface Syncer {
  /** Brings the history to the current format. */
  migrate(): Promise<void>;
  /** The stores at or under a path. It may open every file there. */
  detect(path: string): Promise<Findings>;
  /** One pass, after any that is under way. `changed` lists the only files to look at, or is null for all. */
  sync(storeId: string, changed: string[] | null): Promise<PassResult>;
  /** Brings the search index up to date, in the gaps between passes. */
  index(): Promise<void>;
  /** Lets go of a store's files. */
  release(storeId: string): Promise<void>;
  close(): Promise<void>;
}
