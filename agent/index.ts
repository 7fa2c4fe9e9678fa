// `stepback/agent`. It leaves the library to the command, so it has no native code and runs on Node 20.
export { invokeWithApprovals } from './langgraph.ts';
export { openRun } from './run.ts';
