import { readFileSync, writeFileSync } from 'node:fs';

let serial = 0;

export const say = (text: string) => ({
  type: 'message',
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text }],
});

/** A call with this id. Arguments may be given as the exact text that the model wrote. */
export const call = (callId: string, name: string, args: object | string = {}) => ({
  type: 'function_call',
  callId,
  name,
  status: 'completed',
  arguments: typeof args === 'string' ? args : JSON.stringify(args),
});

/**
 * A program on a real release of `@openai/agents-core`, with a scripted model. It saves its run to a file and
 * continues from one. `lookup` runs unasked, and the other tools need approval. Desk can hand off to Mailer,
 * or use Clerk as the tool `ask_clerk`.
 */
export function agentProgram(sdk, { extraTools = [], mailerName = 'Mailer' } = {}) {
  const ran: [tool: string, input: unknown][] = [];
  const inputs: unknown[] = [];
  const replies: object[][] = [];
  const model = {
    async getResponse({ input }) {
      inputs.push(input);
      serial += 1;
      const counts = { inputTokens: 100 + serial, outputTokens: serial, totalTokens: 100 + 2 * serial };
      const usage = new sdk.Usage({ requests: 1, ...counts, inputTokensDetails: { cached_tokens: 40 } });
      return { usage, output: replies.shift() ?? [say('Done.')], responseId: `resp_${serial}` };
    },
  };
  // Older releases want one even if every agent has its model.
  sdk.setDefaultModelProvider({ getModel: () => model });
  const tool = (name: string) =>
    sdk.tool({
      name,
      description: name,
      parameters: { type: 'object', properties: {}, required: [], additionalProperties: true },
      strict: false,
      needsApproval: name !== 'lookup',
      execute: (input) => {
        ran.push([name, input]);
        return `${name} ok`;
      },
    });
  const tools = [...['lookup', 'send_email', 'delete_file', 'constructor'].map(tool), ...extraTools];
  const clerk = new sdk.Agent({ name: 'Clerk', model, tools });
  const agent = new sdk.Agent({
    name: 'Desk',
    model,
    tools: [
      ...tools,
      clerk.asTool({ toolName: 'ask_clerk', toolDescription: 'Asks', runConfig: { tracingDisabled: true } }),
    ],
    handoffs: [new sdk.Agent({ name: mailerName, model, tools })],
  });

  async function runAndSave(path: string, input, script: object[][], options = {}) {
    replies.splice(0, Infinity, ...script);
    const result = await new sdk.Runner({ tracingDisabled: true }).run(agent, input, options);
    writeFileSync(path, result.state.toString());
    return result;
  }
  const load = (path: string) => sdk.RunState.fromString(agent, readFileSync(path, 'utf8'));

  return {
    agent,
    /** The tools that have run, in order. */
    ran,
    /** What the model was last given, as JSON text. */
    lastInput: () => JSON.stringify(inputs.at(-1)),
    load,
    /** Each reply is one response's output. After the last, the model says "Done." */
    start: (path: string, script: object[][], options?: object) =>
      runAndSave(path, 'Tell Dana.', script, options),
    resume: async (path: string, script: object[][] = []) => runAndSave(path, await load(path), script),
  };
}
