import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '#shared/json.ts';
import type { Gateway, Version } from './gateway.ts';
import type { Reply, Script } from './scripted-model.ts';

const COMPACT_AT = 50_000;
export const SHORT_COMPACTION: JsonObject = { at_tokens: COMPACT_AT };

/** Each time it runs, `log.txt` gets one line longer. */
export const APPEND_A_LINE: [string, JsonObject] = [
  'apply_patch',
  { patch: '*** Begin Patch\n*** Update File: log.txt\n@@\n start\n+ran\n*** End Patch\n' },
];

/** Answers a request to compact, in the way that the version asks for. */
function summaryReply(request: JsonObject, summary: string): Reply | null {
  const whole = JSON.stringify(request);
  if (whole.includes('Call only `write_handoff`')) return { calls: [['write_handoff', { notes: summary }]] };
  return whole.includes('"read_file"') && whole.includes('"parameters"') ? null : { text: summary };
}

export function shortRunScript(version: Version): Script {
  const isOldest = version === '0.9.11';
  const task = {
    task_name: 'count',
    [isOldest ? 'message' : 'text']: 'Count the lines.',
    fork_turns: 'none',
  };
  const findTool: Reply[] = isOldest ? [] : [{ calls: [['tools_search', { query: 'spawn_agent' }]] }];
  // Before 0.16, mobius compacts only what lies before the last 20,000 tokens.
  const encrypted = version === '0.16.46' ? undefined : 'x'.repeat(80_000);
  const main: Reply[] = [
    { thought: 'The log should say.', text: 'I will read it.', calls: [['read_file', { path: 'log.txt' }]] },
    { text: 'It says start.' },
    { calls: [APPEND_A_LINE] },
    { calls: [['write_file', { path: 'log.txt', content: '' }]] },
    ...findTool,
    { calls: [['spawn_agent', task]] },
    { text: 'Added one line.', delayMs: 1500 },
    { text: 'Noted.', encrypted, tokens: { input: COMPACT_AT + 1000, cached: 0, output: 50 } },
    { failure: 'The model is overloaded.' },
    { calls: [['bash', { command: 'wc -l log.txt' }], ['read_file', { path: 'log.txt' }], APPEND_A_LINE] },
  ];
  return (conversation, request) => {
    const summary = summaryReply(request, 'One line was added to log.txt.');
    if (summary) return summary;
    if (conversation.includes('Say it in French.')) return { text: 'Il dit « start ».' };
    if (!conversation.includes('log.txt')) return { text: 'Two lines.' };
    // The subagent's report can add a model call to its parent's turn.
    if (main[0]?.text === 'Noted.' && !conversation.includes('Remember that.'))
      return { text: 'It counted two.' };
    return main.shift() ?? { text: 'Done.' };
  };
}

/** One of everything: an approved and a denied call, a subagent, a compaction, a failure, a fork, a queue. */
export async function shortRun(
  gateway: Gateway,
  workspace: string,
): Promise<{ session: string; fork: string }> {
  writeFileSync(join(workspace, 'log.txt'), 'start\n');
  const session = await gateway.createSession(workspace);
  await gateway.say(session, 'What does log.txt say?');
  await gateway.untilTurnsEnded(session, 1);
  await gateway.say(session, 'Add a line.');
  await gateway.answer(session, 'approved');
  await gateway.answer(session, { denied: { rejection: 'Keep the log.' } });
  await gateway.untilTurnsEnded(session, 2);

  const fork = await gateway.forkAtFirstAnswer(session);
  await gateway.say(fork, 'Say it in French.');
  await gateway.untilTurnsEnded(fork, 1);

  await gateway.say(session, 'Remember that.');
  await gateway.untilTurnsEnded(session, 3);
  await gateway.say(session, 'Check it.');
  await gateway.untilTurnsEnded(session, 4);
  await gateway.say(session, 'Check it and add another.');
  await gateway.untilAsked(session);
  await gateway.say(session, 'Then stop.');
  await gateway.until(session, (checkpoint) => JSON.stringify(checkpoint).includes('Then stop.'));
  await gateway.request({ type: 'rename_session', session_id: session, title: 'Keep the log' }, 'accepted');
  return { session, fork };
}
