import { AIMessage } from '@langchain/core/messages';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { seededText } from './seeded-text.ts';

export const STEP_BYTES = 1024;

export interface LongThread {
  /** Runs one turn of this many steps. */
  grow(steps: number): Promise<void>;
  /** Walks `getStateHistory` without keeping anything, and counts its snapshots. */
  readHistory(): Promise<number>;
  close(): void;
}

/** A thread of the real LangGraph, in which each step adds one message of `STEP_BYTES`. */
export function openLongThread(path: string): LongThread {
  const checkpointer = SqliteSaver.fromConnString(path);
  const config = { configurable: { thread_id: 'long' } };
  let stepsLeft = 0;
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('speak', ({ messages: { length } }) => ({
      messages: [new AIMessage({ id: `message-${length}`, content: seededText(length, STEP_BYTES) })],
    }))
    .addEdge(START, 'speak')
    .addConditionalEdges('speak', () => (--stepsLeft > 0 ? 'speak' : END))
    .compile({ checkpointer });

  return {
    async grow(steps) {
      stepsLeft = steps;
      await graph.invoke({ messages: [] }, { ...config, recursionLimit: steps + 2, durability: 'sync' });
    },
    async readHistory() {
      let count = 0;
      for await (const _snapshot of graph.getStateHistory(config)) count++;
      return count;
    },
    close: () => checkpointer.db.close(),
  };
}
