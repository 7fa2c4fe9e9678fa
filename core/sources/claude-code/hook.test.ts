import { expect, test } from 'vitest';
import { hook } from './hook.ts';

const read = (tool_name, tool_input, more = {}) =>
  hook.read({
    hook_event_name: 'PermissionRequest',
    session_id: 's',
    cwd: '/a/shop',
    tool_name,
    tool_input,
    ...more,
  });
const replyTo = ({ call }, decision) => (hook.reply(call, decision) as any).hookSpecificOutput.decision;

test('a command takes four decisions', () => {
  const request = read('Bash', { command: 'make' });
  expect(request).toMatchObject({
    title: 'Claude Code in shop',
    call: { action: { type: 'shell', command: 'make' } },
  });
  expect(replyTo(request, { type: 'approve' })).toEqual({ behavior: 'allow' });
  expect(replyTo(request, { type: 'edit', arguments: { command: 'ls' } })).toEqual({
    behavior: 'allow',
    updatedInput: { command: 'ls' },
  });
  expect(replyTo(request, { type: 'reject', reason: 'No' })).toEqual({
    behavior: 'deny',
    message: 'The user rejected this call: No',
  });
  expect(replyTo(request, { type: 'abort' })).toMatchObject({ behavior: 'deny', interrupt: true });
});

test("a subagent's edit is a diff in the subagent's session", () => {
  expect(
    read('Edit', { file_path: '/a', old_string: 'x', new_string: 'y' }, { agent_id: 'a1' }),
  ).toMatchObject({
    session: { nativeId: 'a1', scope: 's' },
    call: { action: { type: 'edit', files: [{ path: '/a', diff: '@@\n-x\n+y' }] } },
  });
});

test('a plan and questions are answered through their input', () => {
  const plan = read('ExitPlanMode', { plan: '# Plan' });
  expect(plan.call).toMatchObject({
    form: { type: 'plan', markdown: '# Plan' },
    choices: ['approve', 'reject'],
  });
  expect(replyTo(plan, { type: 'approve' })).toEqual({ behavior: 'allow', updatedInput: { plan: '# Plan' } });

  const questions = [{ question: 'Which?', multiSelect: true, options: [{ label: 'A' }, { label: 'B' }] }];
  const asked = read('AskUserQuestion', { questions });
  expect(asked.call).toMatchObject({
    form: { questions: [{ multiple: true }] },
    choices: ['choose', 'reject'],
  });
  expect(replyTo(asked, { type: 'choose', answers: [['A', 'B']] }).updatedInput).toEqual({
    questions,
    answers: { 'Which?': 'A, B' },
  });
});

test('another event is not a request', () => {
  expect(() => read('Bash', {}, { hook_event_name: 'PreToolUse' })).toThrow('not a PermissionRequest');
});
