// A scripted stand-in for the Responses API, on loopback. It keeps every request that it gets.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { addUsage, NO_TOKENS, type Usage } from '#shared/model/usage.ts';

export type ModelItem = Record<string, any>;

export interface ModelRequest {
  model: string;
  /** The conversation, as the model would read it. */
  input: ModelItem[];
  threadId: string;
}

/** The items of one response. `hang` never answers, for a turn that is to be interrupted. */
export type Reply = ModelItem | ModelItem[] | 'hang';

export interface ModelServer {
  /** The provider's `base_url`. */
  url: string;
  requests: ModelRequest[];
  /** Queues one reply for each request to come. With none queued, a request is refused. */
  reply(...replies: Reply[]): void;
  /** Likewise for the requests of subagents, which run beside their parent. A promise holds a reply back. */
  replyToSubagent(...replies: (Reply | Promise<Reply>)[]): void;
  /** The tokens reported so far, to one thread or to all. */
  served(threadId?: string): Usage;
  close(): Promise<void>;
}

const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString('hex')}`;

export const say = (text: string): ModelItem => ({
  type: 'message',
  id: newId('msg'),
  role: 'assistant',
  content: [{ type: 'output_text', text }],
});

export const think = (text: string): ModelItem => ({
  type: 'reasoning',
  id: newId('rs'),
  summary: [{ type: 'summary_text', text }],
  encrypted_content: 'b3BhcXVl',
});

export const call = (name: string, args: object, namespace?: string): ModelItem => ({
  type: 'function_call',
  id: newId('fc'),
  call_id: newId('call'),
  name,
  namespace,
  arguments: JSON.stringify(args),
});

/** A tool that takes free text: `apply_patch`, or `exec` in code mode. */
export const callWithText = (name: string, input: string): ModelItem => ({
  type: 'custom_tool_call',
  id: newId('ctc'),
  call_id: newId('call'),
  status: 'completed',
  name,
  input,
});

export const shell = (cmd: string, more: object = {}): ModelItem => call('exec_command', { cmd, ...more });

/** Different for every response, so that one counted twice or not at all shows in a total. */
function usageOf(number: number): Usage {
  const [input, cacheRead, output] = [100 + 7 * number, 2000 + 331 * number, 40 + 13 * number];
  return { input, cacheRead, cacheWrite: 0, output, reasoning: number % 5 };
}

function eventsOf(items: ModelItem[], usage: Usage): ModelItem[] {
  const id = newId('resp');
  const read = usage.input + usage.cacheRead;
  const reported = {
    input_tokens: read,
    input_tokens_details: { cached_tokens: usage.cacheRead },
    output_tokens: usage.output,
    output_tokens_details: { reasoning_tokens: usage.reasoning },
    total_tokens: read + usage.output,
  };
  return [
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id, usage: reported } },
  ];
}

export async function startModelServer(): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const queues = { main: [] as Reply[], subagent: [] as (Reply | Promise<Reply>)[] };
  const served: { threadId: string; usage: Usage }[] = [];

  const server = createServer(async (request, response) => {
    if (!request.url?.endsWith('/responses')) return void response.writeHead(404).end();
    const { model, input } = (await json(request)) as ModelRequest;
    // The terminal asks for a title beside the first turn, which must not use up a reply.
    if (JSON.stringify(input.at(-1)).includes('single-line task title'))
      return void response.writeHead(400).end();
    const { headers } = request;
    const threadId = String(headers['thread-id'] ?? headers.thread_id ?? headers.session_id);
    requests.push({ model, input, threadId });

    const reply = await queues[headers['x-openai-subagent'] === 'collab_spawn' ? 'subagent' : 'main'].shift();
    if (reply === 'hang') return;
    if (!reply) {
      const error = { type: 'invalid_request_error', message: 'The script has no reply left.' };
      return void response.writeHead(400).end(JSON.stringify({ error }));
    }
    const usage = usageOf(served.length);
    served.push({ threadId, usage });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsOf([reply].flat(), usage))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    reply: (...replies) => void queues.main.push(...replies),
    replyToSubagent: (...replies) => void queues.subagent.push(...replies),
    served: (threadId) =>
      served
        .filter((each) => threadId === undefined || each.threadId === threadId)
        .reduce((sum, { usage }) => addUsage(sum, usage), NO_TOKENS),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
