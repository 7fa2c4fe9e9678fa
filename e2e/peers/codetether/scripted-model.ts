import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface ChatMessage {
  role: string;
  content?: string;
}

export interface Reply {
  text?: string;
  calls?: [name: string, input: object][];
  /** Answers with HTTP 400 and this message. */
  error?: string;
  delayMs?: number;
}

export interface ScriptedModel {
  url: string;
  /** Replies are used in order. A function sees the conversation so far. */
  script(title: string, replies: (Reply | ((messages: ChatMessage[]) => Reply))[]): void;
  /** The conversation that each step was given. */
  seen: ChatMessage[][];
  close(): void;
}

/** An OpenAI-compatible chat endpoint on loopback. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  let title = '';
  let replies: Parameters<ScriptedModel['script']>[1] = [];
  let callCount = 0;
  const seen: ChatMessage[][] = [];

  function replyTo(messages: ChatMessage[], offersTools: boolean): Reply {
    if (!offersTools) return { text: title };
    seen.push(messages);
    const next = replies.shift() ?? { error: 'The script has ended.' };
    return typeof next === 'function' ? next(messages) : next;
  }

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const body = (await json(request)) as { messages: ChatMessage[]; tools?: unknown[]; stream?: boolean };
    const reply = replyTo(body.messages, Boolean(body.tools?.length));
    await sleep(reply.delayMs ?? 0);
    if (reply.error) {
      response.writeHead(400, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ error: { message: reply.error } }));
    }
    const message = {
      role: 'assistant',
      content: reply.text,
      tool_calls: reply.calls?.map(([name, input], index) => ({
        index,
        id: `call_${String(++callCount).padStart(4, '0')}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(input) },
      })),
    };
    const completion = JSON.stringify({
      id: 'scripted',
      object: 'chat.completion',
      created: 0,
      model: 'scripted',
      choices: [{ index: 0, message, delta: message, finish_reason: reply.calls ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 120, completion_tokens: 30, total_tokens: 150 },
    });
    response.writeHead(200, { 'content-type': body.stream ? 'text/event-stream' : 'application/json' });
    response.end(body.stream ? `data: ${completion}\n\ndata: [DONE]\n\n` : completion);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    script(newTitle, newReplies) {
      [title, replies] = [newTitle, [...newReplies]];
    },
    seen,
    close: () => void server.close().closeAllConnections(),
  };
}
