import type { IHasher } from 'hash-wasm';
import { z } from 'zod';
import { anyJson } from '#core/io/shape.ts';
import type { ApprovalRequest, SessionUpdate } from '#core/library/contract/updates.ts';
import { asObject, asString } from '#shared/json.ts';
import type { Field } from '#shared/model/field.ts';
import { questionAddress, requestOf } from '../answers/requests.ts';
import { onlyYourProgramNotice } from '../decode/guidance.ts';
import { outcomeOf } from '../decode/outcomes.ts';
import type { Snapshots } from '../decode/snapshots.ts';
import { tasksById } from '../decode/tasks.ts';
import type { FetchedStates } from './new-states.ts';
import { answeringRuns, questionsAt, type ServerQuestion } from './questions.ts';
import { isInterruptId, type Run, type ServerThread } from './shapes.ts';
import { errorOf } from './state-rows.ts';

const RUNS_AT_ONCE = 'The graph continues on the server as soon as you answer. That cannot be withdrawn.';
const NO_ID = 'This server gives the question no id, so an answer from here could reach another.';

export const serverAddress = questionAddress
  .pick({ threadId: true, interruptId: true, dialect: true })
  .extend({
    question: anyJson,
    /** How many answers this id had taken before. */
    position: z.number(),
    /** Goes with the run that carries the answer, and tells it from anybody else's. */
    mark: z.string(),
  });
export type ServerAddress = z.output<typeof serverAddress>;

export interface FetchedThread {
  thread: ServerThread;
  fetched: FetchedStates;
  runs: Run[];
  /** Unique to the reader, and so to its library. */
  readerId: string;
}

interface Decoding {
  snapshots: Snapshots;
  xxh3: IHasher;
}

function requestFor(
  { id, value, state, task }: ServerQuestion,
  { thread, runs, readerId }: FetchedThread,
  { snapshots, xxh3 }: Decoding,
): ApprovalRequest | null {
  const snapshot = snapshots.get(state.id);
  const outcome = outcomeOf(task.id, snapshot?.row.writes ?? []);
  const interrupt = outcome.interrupts.find((each) => each.id === id);
  if (!snapshot || !interrupt || !isInterruptId(id)) return null;
  const entry = { ...state, taskIds: new Set([task.id]), asked: true, stamp: '' };
  const threadId = thread.thread_id;
  const { afterwards: _runsByItself, ...request } = requestOf(
    { entry, outcome, interrupt, state: 'open', relays: [] },
    {
      threadId,
      language: snapshot.language,
      head: '',
      snapshot,
      task: tasksById(snapshot, xxh3).get(task.id),
    },
  );
  const position = answeringRuns(runs, id).length;
  const key = `${id}:${position}`;
  const { dialect } = questionAddress.parse(request.address);
  const address: ServerAddress = {
    threadId,
    interruptId: id,
    dialect,
    question: value,
    position,
    mark: `${readerId}:${key}`,
  };
  const text = [RUNS_AT_ONCE, request.guidance?.text].filter(Boolean).join(' ');
  return { ...request, key, guidance: { ...request.guidance, text }, final: true, address };
}

function fieldsOf({ thread_id, metadata: { graph_id = null, assistant_id = null } }: ServerThread): Field[] {
  const field = { group: 'LangGraph', format: 'code' } as const;
  return [
    { name: 'thread_id', label: 'Thread', value: thread_id, ...field },
    { name: 'graph_id', label: 'Graph', value: graph_id, ...field },
    { name: 'assistant_id', label: 'Assistant', value: assistant_id, ...field },
  ];
}

export type ThreadStatus = Pick<SessionUpdate, 'status' | 'notices' | 'requests' | 'fields'>;

/** Unlike a saver, the server knows whether a run is under way. */
export function statusOnServer(read: FetchedThread, decoding: Decoding): ThreadStatus {
  const { thread, fetched } = read;
  const fields = fieldsOf(thread);
  const open = questionsAt(thread, fetched).filter(({ error }) => error === null);
  // A question that is still listed may be the one whose answer the run carries.
  if (thread.status === 'busy')
    return { status: 'running', fields, notices: [], requests: open.length > 0 ? undefined : [] };

  // A copy of a thread is `idle`, with its parent's question, until it has been given its own head.
  const asked = thread.status === 'idle' ? [] : open;
  const requests = asked.flatMap((question) => requestFor(question, read, decoding) ?? []);
  const notices = asked
    .filter(({ id }) => !isInterruptId(id))
    .map(({ value }) => onlyYourProgramNotice(value, NO_ID));
  const unfinished = fetched.graphs.get('')?.[0]?.tasks.filter(({ result }) => result === null) ?? [];
  if (thread.status === 'error') {
    const errors = unfinished.flatMap((task) =>
      task.error === null ? [] : `${task.name}: ${errorOf(task)}`,
    );
    const text =
      errors.join('\n') || asString(asObject(thread.error).message) || 'The server’s log has the cause.';
    notices.push({ tone: 'error', title: 'The last run failed', text });
    return { status: 'failed', fields, notices, requests };
  }
  if (asked.length === 0 && unfinished.length > 0) {
    const title = `Stopped before ${[...new Set(unfinished.map(({ name }) => name))].join(', ')}`;
    notices.push({ tone: 'info', title, text: 'Nothing runs on the server until you continue it.' });
  }
  return { status: unfinished.length > 0 ? 'idle' : 'completed', fields, notices, requests };
}
