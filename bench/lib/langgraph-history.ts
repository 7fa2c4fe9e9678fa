// Reads a long thread's history through LangGraph itself, and prints the number of snapshots.
import { openLongThread } from '#testing/langgraph-thread.ts';

console.log(await openLongThread(process.argv[2] ?? '').readHistory());
