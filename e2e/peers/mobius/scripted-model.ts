import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { asArray, asObject, type JsonObject } from '#shared/json.ts';

export interface Reply {
  thought?: string;
  /** Opaque reasoning, which fills the context without being shown. */
  encrypted?: string;
  text?: string;
  calls?: [name: string, input: JsonObject][];
  /** `input` includes `cached`. */
  tokens?: { input: number; cached: number; output: number };
  delayMs?: number;
  /** Answers with this error instead. */
  failure?: string;
}

/** `conversation` is the request's input, as JSON text. */
export type Script = (conversation: string, request: JsonObject) => Reply;

export interface ScriptedModel {
  url: string;
  /** The bodies of the requests so far. */
  requests: JsonObject[];
  close(): void;
}

function outputOf({ thought, encrypted, text, calls = [] }: Reply, number: number): JsonObject[] {
  const output: JsonObject[] = [];
  if (thought) {
    output.push({
      type: 'reasoning',
      id: `rs_${number}`,
      summary: [{ type: 'summary_text', text: thought }],
    });
  }
  if (encrypted) output.push({ type: 'reasoning', summary: [], encrypted_content: encrypted });
  const phase = calls.length > 0 ? 'commentary' : 'final_answer';
  if (text)
    output.push({ type: 'message', role: 'assistant', phase, content: [{ type: 'output_text', text }] });
  for (const [index, [name, input]] of calls.entries()) {
    const id = `call_${number}_${index + 1}`;
    output.push({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) });
  }
  return output;
}

async function answer(response: ServerResponse, reply: Reply, number: number): Promise<void> {
  await sleep(reply.delayMs ?? 0, null, { ref: false });
  if (reply.failure) {
    response.writeHead(400).end(JSON.stringify({ error: { message: reply.failure } }));
    return;
  }
  const { input, cached, output } = reply.tokens ?? { input: 1000, cached: 400, output: 50 };
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reply.thought ? Math.floor(output / 2) : 0 },
    total_tokens: input + output,
  };
  const event = { type: 'response.completed', response: { output: outputOf(reply, number), usage } };
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(event)}\n\n`);
}

/** A Responses API on a free loopback port. */
export async function startModel(script: Script): Promise<ScriptedModel> {
  const requests: JsonObject[] = [];
  const server = createServer((request, response) => {
    void json(request).then((value) => {
      const body = asObject(value);
      const number = requests.push(body);
      return answer(response, script(JSON.stringify(asArray(body.input)), body), number);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/v1`, requests, close: () => server.close().closeAllConnections() };
}
