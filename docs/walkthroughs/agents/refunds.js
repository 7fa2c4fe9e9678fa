// A graph on the real LangGraph, with a bug to find. Plain functions stand in for the model.
//
//   node refunds.js DATABASE THREAD [PROMPT]    without a prompt, it continues the thread
import { AIMessage, HumanMessage } from '@langchain/core/messages';
import { Annotation, END, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';

const ORDERS = { 1042: { item: 'kettle', priceCents: 4999 } };

const State = Annotation.Root({ ...MessagesAnnotation.spec, order: Annotation(), refundEuros: Annotation() });

const say = (text) => ({ messages: [new AIMessage(text)] });

function findOrder({ messages }) {
  const [number] = messages.at(-1).text.match(/\d+/) ?? [];
  const order = ORDERS[number] ?? null;
  return { order, ...say(order ? `I found your order of a ${order.item}.` : 'I cannot find that order.') };
}

function priceRefund({ order }) {
  // The bug: cents are taken for euros.
  return { refundEuros: order.priceCents };
}

function tellCustomer({ refundEuros }) {
  return say(`I will ask for a refund of ${refundEuros} euros.`);
}

function payRefund({ refundEuros }) {
  // This is the request that LangChain's human-in-the-loop middleware makes.
  const { decisions } = interrupt({
    actionRequests: [{ name: 'pay_refund', args: { euros: refundEuros } }],
    reviewConfigs: [{ actionName: 'pay_refund', allowedDecisions: ['approve', 'reject'] }],
  });
  return say(decisions[0].type === 'approve' ? `I have refunded ${refundEuros} euros.` : 'I made no refund.');
}

const [database, thread, prompt] = process.argv.slice(2);
const graph = new StateGraph(State)
  .addNode('find_order', findOrder)
  .addNode('price_refund', priceRefund)
  .addNode('tell_customer', tellCustomer)
  .addNode('pay_refund', payRefund)
  .addEdge(START, 'find_order')
  .addConditionalEdges('find_order', ({ order }) => (order ? 'price_refund' : END))
  .addEdge('price_refund', 'tell_customer')
  .addEdge('tell_customer', 'pay_refund')
  .compile({ checkpointer: SqliteSaver.fromConnString(database) });

const input = prompt ? { messages: [new HumanMessage(prompt)] } : null;
const result = await graph.invoke(input, { configurable: { thread_id: thread } });
console.log(result.__interrupt__ ? 'The refund waits for approval.' : result.messages.at(-1).text);
