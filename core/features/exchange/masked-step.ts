import { readCheckpointDetail, stateBefore } from '#core/library/read/checkpoint-detail.ts';
import type { SessionStep } from '#core/library/read/lookup.ts';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import { stateChanges } from '#shared/state-changes.ts';
import type { ExportContext } from './selection.ts';

/** The states are masked whole and then compared, since what stands around a value can tell that it is a secret. */
export function maskedStep({ library, redactor }: ExportContext, step: SessionStep): CheckpointDetail {
  const { state, ...detail } = readCheckpointDetail(library, step, null);
  if (detail.stateChanges.length > 0) {
    const { before, after } = redactor.value({ before: stateBefore(library, step, state), after: state });
    detail.stateChanges = stateChanges(before, after);
  }
  return redactor.value({ ...detail, state: null, counterparts: [] });
}
