import { create } from 'zustand';
import { showSession } from './navigation.ts';
import { showSessionTab } from './session-tab.ts';

/** What the Files view of one session shows. It outlasts the view, so that coming back from a step finds it. */
export interface FilesChoice {
  sessionId: string;
  steps: 'session' | 'turn' | 'step' | 'range';
  /** Positions: after the first, up to the second. */
  range?: [number, number];
  row?: RowKey;
}

/** Who made the change, and then the path of the file or folder. */
export type RowKey = `${'agent' | 'user'}:${string}`;

export const useFilesChoice = create<{ choice: FilesChoice | null }>(() => ({ choice: null }));

export function chooseFiles(choice: FilesChoice): void {
  useFilesChoice.setState({ choice });
}

export function showFiles(choice: FilesChoice, checkpointId: string | null = null): void {
  chooseFiles(choice);
  showSessionTab('Files');
  showSession(choice.sessionId, checkpointId);
}
