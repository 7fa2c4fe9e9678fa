// A program on the real LangGraph, as a user would start it: `forecast.ts DATABASE THREAD [PROMPT]`.
// Its tool always fails, and its model answers from whatever the tool's result says.
import { AIMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import { END, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';

const [database, thread, prompt] = process.argv.slice(2);
const usage_metadata = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };

function model({ messages }) {
  const { type, status, content } = messages.at(-1);
  const call = { id: 'call-1', name: 'weather', args: { city: 'Oslo' } };
  const reply =
    type === 'tool'
      ? { content: status === 'error' ? 'I could not get the forecast.' : `Oslo will be ${content}.` }
      : { content: '', tool_calls: [call] };
  return { messages: [new AIMessage({ ...reply, usage_metadata })] };
}

function tools({ messages }) {
  const [{ id, name, args }] = messages.at(-1).tool_calls;
  if (messages[0].content.includes('Ask first')) {
    const reviewConfigs = [{ actionName: name, allowedDecisions: ['approve'] }];
    interrupt({ actionRequests: [{ name, args }], reviewConfigs });
  }
  const content = 'ETIMEDOUT: the weather service did not answer';
  return { messages: [new ToolMessage({ tool_call_id: id, name, content, status: 'error' })] };
}

const graph = new StateGraph(MessagesAnnotation)
  .addNode('model', model)
  .addNode('tools', tools)
  .addEdge(START, 'model')
  .addEdge('tools', 'model')
  .addConditionalEdges('model', ({ messages }) => (messages.at(-1).tool_calls.length > 0 ? 'tools' : END))
  .compile({ checkpointer: SqliteSaver.fromConnString(database) });

const input = prompt ? { messages: [new HumanMessage(prompt)] } : null;
const { messages } = await graph.invoke(input, { configurable: { thread_id: thread } });
console.log(messages.at(-1).content);
