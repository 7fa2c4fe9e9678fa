// A stand-in for the Messages API on loopback, which answers from a script and keeps every request.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Block = { thinking: string } | { text: string } | { tool: string; input: object };
export type Reply = Block[] | { status: number; error: string };

export interface ModelRequest {
  body: any;
  /** The conversation as lines such as `user: Hello`, `call: Bash` and `result: 3`, less injected context. */
  turns: string[];
  /** What the server reported, or null if it answered with an error. */
  usage: { input: number; cacheRead: number; cacheWrite: number; output: number } | null;
}

export interface ModelServer {
  url: string;
  requests: ModelRequest[];
  /** Decides each answer. Replace it at any time. */
  script: (request: ModelRequest) => Reply | Promise<Reply>;
  close(): Promise<void>;
}

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const typed = (text = '') => text.replaceAll(/<system-reminder>[^]*?<\/system-reminder>/g, '').trim();

function turnOf(role: string, block): string[] {
  if (block.type === 'tool_use') return [`call: ${block.name}`];
  if (block.type === 'thinking') return [`thinking: ${block.thinking}`];
  if (block.type === 'tool_result') {
    const texts = blocksOf(block.content ?? '').map((each) => typed(each.text));
    return [`result: ${texts.join('')}`];
  }
  return role !== 'system' && typed(block.text) ? [`${role}: ${typed(block.text)}`] : [];
}

/** A block as it opens, the deltas that fill it, and the whole of it. */
function contentOf(block: Block) {
  if ('text' in block) {
    const start = { type: 'text', text: '' };
    return { start, deltas: [{ type: 'text_delta', ...block }], whole: { ...start, ...block } };
  }
  if ('thinking' in block) {
    const [start, signature] = [{ type: 'thinking', thinking: '', signature: '' }, 'c2lnbmVk'];
    const deltas = [
      { type: 'thinking_delta', ...block },
      { type: 'signature_delta', signature },
    ];
    return { start, deltas, whole: { ...start, ...block, signature } };
  }
  const start = { type: 'tool_use', id: newId('toolu'), name: block.tool, input: {} };
  const deltas = [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return { start, deltas, whole: { ...start, input: block.input } };
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;
}

function sendJson(response: ServerResponse, status: number, value: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

function sendMessage(response: ServerResponse, { body, usage }: ModelRequest, blocks: Block[]): void {
  const contents = blocks.map(contentOf);
  const ending = { stop_reason: blocks.some((block) => 'tool' in block) ? 'tool_use' : 'end_turn' };
  const counts = {
    input_tokens: usage.input,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model: body.model };
  response.setHeader('request-id', newId('req'));
  if (!body.stream) {
    const content = contents.map(({ whole }) => whole);
    return sendJson(response, 200, { ...message, content, ...ending, usage: counts });
  }

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...counts, output_tokens: 1 } },
  });
  for (const [index, { start, deltas }] of contents.entries()) {
    send('content_block_start', { index, content_block: start });
    for (const delta of deltas) send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }
  send('message_delta', { delta: ending, usage: counts });
  send('message_stop');
  response.end();
}

export async function startModelServer(): Promise<ModelServer> {
  const server = createServer(async (incoming, response) => {
    if (incoming.url.split('?')[0] !== '/v1/messages') return sendJson(response, 404, {});
    const body: any = await json(incoming);
    const turns = body.messages.flatMap(({ role, content }) =>
      blocksOf(content).flatMap((block) => turnOf(role, block)),
    );
    const request: ModelRequest = { body, turns, usage: null };
    const number = model.requests.push(request);
    const reply = await model.script(request);
    if ('error' in reply) {
      const error = { type: 'invalid_request_error', message: reply.error };
      return sendJson(response, reply.status, { type: 'error', error });
    }
    request.usage = {
      input: 100 + number,
      cacheRead: 900 * number,
      cacheWrite: 7 * number,
      output: 40 + number,
    };
    sendMessage(response, request, reply);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const model: ModelServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    script: () => [{ text: 'Done.' }],
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return model;
}
