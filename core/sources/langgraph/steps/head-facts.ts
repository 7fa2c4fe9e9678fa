import type { SessionUpdate } from '#core/library/contract/updates.ts';
import type { Notice } from '#shared/model/field.ts';
import { questionsOf, type Question } from '../answers/questions.ts';
import { requestOf } from '../answers/requests.ts';
import {
  afterAnswering,
  invokeSnippets,
  onlyYourProgramNotice,
  resumeSnippets,
  type ThreadHandle,
} from '../decode/guidance.ts';
import { isFinished, outcomesOf } from '../decode/outcomes.ts';
import { INTERRUPT, type Thread } from '../decode/rows.ts';
import type { Snapshot, ThreadView } from '../decode/snapshots.ts';
import { taskNames, tasksById } from '../decode/tasks.ts';
import { decodeValue } from '../decode/values.ts';
import { modelOf } from '../usage/charges.ts';
import { errorsOf } from './step.ts';

function unreadableNotice({ row, unreadable }: Snapshot): Notice | null {
  const question = row.writes
    .filter(({ channel }) => channel === INTERRUPT)
    .map(decodeValue)
    .find((value) => value.unreadable);
  if (question) {
    return {
      tone: 'warning',
      title: 'It asked a question that cannot be read',
      text: `Answer it from your program: ${question.unreadable}.`,
    };
  }
  if (unreadable === null) return null;
  return {
    tone: 'warning',
    title: 'The latest checkpoint cannot be read',
    text: `It is kept as it is, for export: ${unreadable}.`,
  };
}

function unplacedNotice({ interrupt }: Question, handle: ThreadHandle): Notice {
  const reason =
    'One task called another, and the store does not say which of them asked. An answer from here could reach the wrong question.';
  return {
    ...onlyYourProgramNotice(interrupt.value, reason),
    snippets: resumeSnippets(handle, interrupt.id),
  };
}

/** What a thread's head says of the whole session: its status, the notices that explain it, and its questions. */
export function factsAtHead(thread: Thread, head: Snapshot, view: ThreadView): Omit<SessionUpdate, 'ref'> {
  const handle: ThreadHandle = { threadId: thread.id, language: head.language };
  const questions = questionsOf(thread, view);
  const requests = questions.flatMap((question) => {
    const snapshot = question.state === 'open' ? view.snapshots.get(question.entry.id) : null;
    if (!snapshot) return [];
    const task = tasksById(snapshot, view.xxh3).get(question.outcome.taskId);
    return [requestOf(question, { ...handle, head: head.id, snapshot, task })];
  });

  const names = taskNames(head, view.xxh3);
  const outcomes = outcomesOf(head.row.writes);
  const errors = errorsOf(outcomes, names);
  const done = new Set(outcomes.filter(isFinished).map(({ taskId }) => taskId));
  const unfinished = [...new Set([...names].flatMap(([taskId, node]) => (done.has(taskId) ? [] : [node])))];
  const saved = questions.some(({ state }) => state === 'saved');
  const unreadable = unreadableNotice(head);

  const notices: Notice[] = [
    ...(unreadable ? [unreadable] : []),
    ...questions.filter(({ state }) => state === 'unplaced').map((each) => unplacedNotice(each, handle)),
  ];
  let status: SessionUpdate['status'] = head.tasks.length > 0 ? 'running' : 'completed';
  if (saved) {
    status = 'idle';
    notices.push({
      tone: 'info',
      title: 'Answered, and waiting for your program',
      ...afterAnswering(handle),
    });
  } else if (errors.length > 0) {
    status = 'failed';
    notices.push({
      tone: 'error',
      title: 'The last step failed',
      text: errors.join('\n'),
      snippets: invokeSnippets(handle),
    });
  } else if (notices.length > 0 || requests.length > 0) {
    status = 'idle';
  } else if (unfinished.length > 0) {
    notices.push({
      tone: 'info',
      title: `Stopped before ${unfinished.join(', ')}`,
      text: 'It reached a breakpoint, its program ended, or it is a fork that has not run yet. The store does not say which. To continue:',
      snippets: invokeSnippets(handle),
      onlyWhenIdle: true,
    });
  }

  const response = head.messages.findLast(
    (message) => message.role === 'assistant' && modelOf(message) !== null,
  );
  const latest = view.snapshots.get(thread.entries.at(-1)?.id) ?? head;
  const group = 'LangGraph';
  return {
    status,
    head: head.id,
    lastActivityAt: latest.at,
    ...(response && { model: modelOf(response) }),
    fields: [
      { name: 'thread_id', label: 'Thread', group, value: thread.id, format: 'code' },
      {
        name: 'type',
        label: 'Written from',
        group,
        value: head.language === 'python' ? 'Python' : 'JavaScript',
        format: 'text',
      },
    ],
    notices,
    requests,
  };
}
