import { create } from 'zustand';
import type { UsageGrouping } from '#shared/model/usage.ts';
import type { Days } from '../ui/DayRange.tsx';

export type Measure = 'tokens' | 'cost';

interface UsageState {
  days: Days;
  by: UsageGrouping;
  measure: Measure;
  /** Null until the user chooses. */
  examples: boolean | null;
  /** The row that shows its sessions. */
  open: { key: string | null } | null;
}

/** It outlasts the view, so that going back from a session returns to the same row. */
export const useUsage = create<UsageState>(() => ({
  days: {},
  by: 'day',
  measure: 'tokens',
  examples: null,
  open: null,
}));
