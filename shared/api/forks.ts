import { z } from 'zod';
import type { Editable, ForkPreview, Fork } from '../model/fork.ts';
import type { ProgramRun, Resume, ResumeCommand } from '../model/resume.ts';
import { id, json, path, returns } from './method.ts';

/** `edit` is a JSON Patch for the checkpoint's `forks.editable`. */
const forkTarget = {
  checkpointId: id,
  nativeId: id.optional(),
  path: path.optional(),
  edit: json.optional(),
};

export const FORK_METHODS = {
  'forks.editable': returns<Editable>()({ checkpointId: id }),
  'forks.plan': returns<ForkPreview>()(forkTarget),
  'forks.create': returns<Fork>()(forkTarget),

  /** Null clears it. Without a `folder` it runs in the store's. `serve` refuses this method. */
  'resume.set': returns<ResumeCommand | null>()({
    storeId: id,
    command: z.string().max(10_000).nullable(),
    folder: path.optional(),
  }),
  'resume.get': returns<Resume>()({ sessionId: id }),
  /** Starts the store's resume command. Closing the engine stops it. */
  'resume.start': returns<ProgramRun>()({ sessionId: id }),
  'resume.stop': returns<null>()({ sessionId: id }),
};
