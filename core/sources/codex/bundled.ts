// What a bundle must carry for a rollout to be put together from it.
import { z } from 'zod';
import { ownAmong } from '../kit/transcript/write.ts';
import type { Source } from '../source.ts';
import { stepsUpTo, wholeRollout } from './kept-lines.ts';
import type { Address } from './threads.ts';

const step = z.string().nullable();

export const layoutSchema: z.ZodType<Address> = z.object({
  rollouts: z.array(
    z.object({
      time: z.string().regex(/^[\dT-]*$/),
      thread: z.string(),
      rollout: z.string(),
      base: z.object({ rollout: z.string(), endOrdinal: z.number(), endOffset: z.number() }).nullable(),
      headerOrder: z.number().nullable(),
      firstStep: step,
      lastStep: step,
      rollbacks: z.array(z.tuple([z.string(), step])),
      archived: z.boolean(),
    }),
  ),
  alone: z.boolean(),
});

export const neededUpTo: Source['neededUpTo'] = (history, { nativeId }) => {
  const { header, records } = wholeRollout(history, nativeId);
  return { checkpoints: stepsUpTo(history, nativeId), records: ownAmong(history, [header, ...records]) };
};
