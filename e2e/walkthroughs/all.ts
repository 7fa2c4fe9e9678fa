import { approve } from './approve.ts';
import { debugLangGraph } from './debug-langgraph.ts';
import { forkWithFiles } from './fork-with-files.ts';
import { readARun } from './read-a-run.ts';

export const ALL = [readARun, approve, forkWithFiles, debugLangGraph];
