import type { Dialect, Run } from './run.ts';

const MODEL = 'gpt-5.5';

function countsOf(input: number, cached: number, output: number): object {
  return {
    input_tokens: input,
    cached_input_tokens: cached,
    output_tokens: output,
    reasoning_output_tokens: 0,
    total_tokens: input + output,
  };
}

export function codex(run: Run): Dialect {
  const { dice, cwd, id: thread_id } = run;
  const started = run.timestamp();
  const total = { input: 0, cached: 0, output: 0 };
  let turn_id = '';

  const line = (type: string, payload: object): void =>
    run.add({ timestamp: run.timestamp(), ordinal: run.lines.length, type, payload });
  const item = (payload: object): void =>
    line('response_item', { ...payload, internal_chat_message_metadata_passthrough: { turn_id } });
  const shown = (content: object): void =>
    line('event_msg', {
      type: 'item_completed',
      thread_id,
      turn_id,
      item: content,
      completed_at_ms: run.now,
    });

  function runCommand(count: () => void): void {
    const [call_id, cmd, output] = [
      `call_${dice.noise(24)}`,
      `rg ${dice.word()} src`,
      dice.code(100, 24_000),
    ];
    item({ type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }), call_id });
    count();
    const command = ['/bin/bash', '-lc', cmd];
    shown({
      type: 'CommandExecution',
      id: call_id,
      command,
      cwd,
      status: 'completed',
      aggregated_output: output,
      exit_code: 0,
    });
    item({
      type: 'function_call_output',
      call_id,
      output: `Exit code: 0\nWall time: 0 seconds\nOutput:\n${output}`,
    });
  }

  const meta = { id: thread_id, timestamp: started, cwd, originator: 'codex_cli_rs', cli_version: '0.177.3' };
  line('session_meta', { ...meta, source: 'cli', model_provider: 'openai', history_mode: 'paginated' });
  const [day, second] = [
    started.slice(0, 10).replaceAll('-', '/'),
    started.slice(0, 19).replaceAll(':', '-'),
  ];
  return {
    path: `.codex/sessions/${day}/rollout-${second}-${thread_id}.jsonl`,
    prompt() {
      turn_id = dice.uuid();
      const text = dice.prose(20, 1500);
      line('event_msg', { type: 'task_started', turn_id, model_context_window: 258_400 });
      line('turn_context', { turn_id, cwd, approval_policy: 'never', model: MODEL, summary: 'none' });
      item({
        type: 'message',
        id: `msg_${dice.uuid()}`,
        role: 'user',
        content: [{ type: 'input_text', text }],
      });
      shown({ type: 'UserMessage', id: dice.uuid(), content: [{ type: 'text', text }] });
    },
    respond(endsTurn) {
      const { cached, added } = run.request();
      const [input, output] = [cached + added, dice.skewed(20, 2000)];
      Object.assign(total, {
        input: total.input + input,
        cached: total.cached + cached,
        output: total.output + output,
      });
      const [usage, sum] = [
        countsOf(input, cached, output),
        countsOf(total.input, total.cached, total.output),
      ];
      const record = { thread_id, turn_id, response_id: `resp_${dice.noise(24)}`, model: MODEL, usage };
      const count = (): void => line('token_usage_record', { ...record, thread_token_usage: sum });

      if (dice.fraction() < 0.6) {
        const [id, text] = [`rs_${dice.noise(24)}`, dice.prose(40, 600)];
        shown({ type: 'Reasoning', id, summary_text: [text], raw_content: [] });
        const encrypted_content = dice.noise(dice.skewed(600, 3000), 'base64');
        item({
          type: 'reasoning',
          id,
          summary: [{ type: 'summary_text', text }],
          content: null,
          encrypted_content,
        });
      }
      const text = endsTurn ? dice.prose(40, 3000) : null;
      if (text === null) runCommand(count);
      else {
        const id = `msg_${dice.noise(24)}`;
        shown({ type: 'AgentMessage', id, content: [{ type: 'Text', text }] });
        item({ type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] });
        count();
      }
      const info = { total_token_usage: sum, last_token_usage: usage, model_context_window: 258_400 };
      line('event_msg', { type: 'token_count', info, rate_limits: { limit_id: 'codex', primary: null } });
      if (endsTurn) line('event_msg', { type: 'task_complete', turn_id, last_agent_message: text });
    },
  };
}
