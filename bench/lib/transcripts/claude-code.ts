import type { Dialect, Run } from './run.ts';

interface ToolUse {
  name: string;
  input: object;
  content: string;
  toolUseResult: object;
}

function toolUse(run: Run): ToolUse {
  const { dice } = run;
  const name = dice.pick(['Read', 'Read', 'Bash', 'Bash', 'Edit']);
  const filePath = run.path();
  if (name === 'Bash') {
    const stdout = dice.code(40, 12_000);
    const input = { command: `npm test -- ${dice.word()}`, description: dice.prose(15, 60) };
    return {
      name,
      input,
      content: stdout,
      toolUseResult: { stdout, stderr: '', interrupted: false, isImage: false },
    };
  }
  if (name === 'Read') {
    const content = dice.code(400, 30_000);
    const lines = content.split('\n');
    const file = { filePath, content, numLines: lines.length, startLine: 1, totalLines: lines.length };
    const numbered = lines.map((line, index) => `${index + 1}\t${line}`).join('\n');
    return { name, input: { file_path: filePath }, content: numbered, toolUseResult: { type: 'text', file } };
  }
  const [oldString, newString] = [dice.code(40, 1000), dice.code(40, 2000)];
  const marked = (mark: string, text: string): string[] => text.split('\n').map((line) => mark + line);
  const [removed, added] = [marked('-', oldString), marked('+', newString)];
  const hunk = {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
  const originalFile = oldString + dice.code(400, 20_000);
  return {
    name,
    input: { replace_all: false, file_path: filePath, old_string: oldString, new_string: newString },
    content: `The file ${filePath} has been updated successfully.`,
    toolUseResult: {
      filePath,
      oldString,
      newString,
      originalFile,
      structuredPatch: [hunk],
      replaceAll: false,
    },
  };
}

export function claudeCode(run: Run): Dialect {
  const { dice, cwd, id: sessionId } = run;
  const common = {
    userType: 'external',
    entrypoint: 'cli',
    cwd,
    sessionId,
    version: '2.1.358',
    gitBranch: 'main',
  };
  let parentUuid: string | null = null;
  let promptId = '';

  function line(type: string, fields: object): void {
    const uuid = dice.uuid();
    run.add({ parentUuid, isSidechain: false, type, ...fields, uuid, timestamp: run.timestamp(), ...common });
    parentUuid = uuid;
  }

  return {
    path: `.claude/projects/${cwd.replaceAll('/', '-')}/${sessionId}.jsonl`,
    prompt() {
      promptId = dice.uuid();
      const content = dice.prose(20, 1500);
      line('user', { promptId, message: { role: 'user', content }, permissionMode: 'default' });
      run.add({ type: 'last-prompt', lastPrompt: content.slice(0, 200), sessionId });
    },
    respond(endsTurn) {
      const { cached, added: cacheWrite } = run.request();
      const usage = {
        input_tokens: dice.between(1, 500),
        cache_creation_input_tokens: cacheWrite,
        cache_read_input_tokens: cached,
        output_tokens: dice.skewed(20, 2000),
        server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
        service_tier: 'standard',
        cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: cacheWrite },
      };
      const head = {
        id: `msg_${dice.noise(24)}`,
        type: 'message',
        role: 'assistant',
        model: 'claude-opus-5-6',
      };
      const tail = { stop_reason: endsTurn ? 'end_turn' : 'tool_use', stop_sequence: null, usage };
      const request = { requestId: `req_${dice.noise(24)}`, requestRef: dice.uuid(), effort: 'medium' };
      const block = (content: object): void =>
        line('assistant', { message: { ...head, content: [content], ...tail }, ...request });

      if (dice.fraction() < 0.4)
        block({ type: 'thinking', thinking: dice.prose(60, 3000), signature: dice.noise(400, 'base64') });
      if (endsTurn || dice.fraction() < 0.5)
        block({ type: 'text', text: dice.prose(40, endsTurn ? 3000 : 400) });
      if (endsTurn) return;
      const { name, input, content, toolUseResult } = toolUse(run);
      const id = `toolu_${dice.noise(24)}`;
      block({ type: 'tool_use', id, name, input });
      const message = { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content }] };
      line('user', { promptId, message, toolUseResult, sourceToolAssistantUUID: parentUuid });
    },
  };
}
