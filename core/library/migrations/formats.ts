import type { Database } from 'better-sqlite3';
import { APPROVALS_1 } from './approvals-1.ts';
import { approvals2 } from './approvals-2.ts';
import { HISTORY_1 } from './history-1.ts';
import { history2 } from './history-2.ts';
import { history3 } from './history-3.ts';
import { HISTORY_4 } from './history-4.ts';
import { HISTORY_5 } from './history-5.ts';
import { HISTORY_6 } from './history-6.ts';

/** SQL, or code. A released one is never edited, so it uses nothing that a later release may change. */
export type Migration = string | ((sqlite: Database) => void);

/** One of the library's two files. */
export interface FileFormat {
  /** Tells our files from each other and from other programs'. */
  applicationId: number;
  /** `user_version` counts those that have run. */
  migrations: readonly Migration[];
  synchronous: 'NORMAL' | 'FULL';
}

export const HISTORY_FORMAT: FileFormat = {
  applicationId: 0x53_42_4b_48,
  migrations: [HISTORY_1, history2, history3, HISTORY_4, HISTORY_5, HISTORY_6],
  synchronous: 'NORMAL',
};

/** A file of its own, so that a long import never keeps a decision waiting for the write lock. */
export const APPROVALS_FORMAT: FileFormat = {
  applicationId: 0x53_42_4b_41,
  migrations: [APPROVALS_1, approvals2],
  synchronous: 'FULL',
};
