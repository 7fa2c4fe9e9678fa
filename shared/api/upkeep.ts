import { z } from 'zod';
import type { SyncReport } from '../model/store.ts';
import type { DiskUse } from '../model/upkeep.ts';
import { id, path, returns } from './method.ts';

export const UPKEEP_METHODS = {
  /** With their subagents, for good. They do not return at the next sync. */
  'sessions.delete': returns<{ sessionIds: string[] }>()({ ids: z.array(id).min(1) }),
  'projects.excluded': returns<string[]>()({}),
  /** Deletes the project's sessions, and reads no more of them. */
  'projects.exclude': returns<{ project: string; sessionIds: string[] }>()({ project: path }),
  'projects.include': returns<SyncReport>()({ project: path }),
  'library.diskUse': returns<DiskUse>()({}),
  /** Reads all of the library, and lists what is damaged. */
  'library.check': returns<string[]>()({}),
  'library.backup': returns<{ path: string; bytes: number }>()({ path }),
};
