// The server's routes, called so that both the Python and the JS server take them.
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { anyJson } from '#core/io/shape.ts';
import { StepbackError } from '#shared/errors.ts';
import { asString, type Json, type JsonObject } from '#shared/json.ts';
import { Connection, nullOn, refusingMasks, ServerRefusal } from './connection.ts';
import {
  isActive,
  listedThread,
  serverRun,
  serverState,
  serverThread,
  updatedState,
  type ListedThread,
  type Run,
  type ServerThread,
  type State,
} from './shapes.ts';

/** The most that the Python server gives at once. */
export const MAX_LIMIT = 1000;
export const LOOK_AGAIN_MS = 250;
/** A run starts with none of these, unless it is given them again. */
const RUN_SETTINGS = ['context', 'interrupt_before', 'interrupt_after'];

function threadPath(threadId: string): `/${string}` {
  return `/threads/${encodeURIComponent(threadId)}`;
}

function runPath(threadId: string, runId: string): `/${string}` {
  return `${threadPath(threadId)}/runs/${encodeURIComponent(runId)}`;
}

export function assistantOf({ metadata }: { metadata: JsonObject }): string | undefined {
  return asString(metadata.assistant_id ?? metadata.graph_id);
}

export interface RunRequest {
  input?: Json;
  command?: Json;
  metadata?: JsonObject;
}

export class Server extends Connection {
  /** The most recently changed first. */
  threads(offset: number, limit: number): Promise<ListedThread[]> {
    const order = { sort_by: 'updated_at', sort_order: 'desc' };
    const select = Object.keys(listedThread.shape);
    return this.request('POST /threads/search', z.array(listedThread), { offset, limit, ...order, select });
  }

  async thread(threadId: string): Promise<ServerThread | null> {
    const thread = await this.request(`GET ${threadPath(threadId)}`, serverThread).catch(nullOn(404));
    // A proxy whose server is away says "not found" too, and then this throws.
    if (!thread) await this.threads(0, 1);
    return thread;
  }

  /** One graph's states, newest first. */
  async history(threadId: string, namespace: string, limit: number, before?: State): Promise<State[]> {
    // Each server refuses the other's form of this. Only Python writes a time's zone as an offset.
    const since = before?.at?.endsWith('Z')
      ? before.id
      : before && { configurable: { checkpoint_id: before.id } };
    const states = await this.request(`POST ${threadPath(threadId)}/history`, z.array(serverState), {
      limit,
      before: since,
      checkpoint: { checkpoint_ns: namespace },
    });
    return states.filter((state) => state.namespace === namespace && (!before || state.id < before.id));
  }

  async head(threadId: string): Promise<State | undefined> {
    return (await this.history(threadId, '', 1))[0];
  }

  /** Oldest first. */
  async runs(threadId: string): Promise<Run[]> {
    const runs = await this.request(
      `GET ${threadPath(threadId)}/runs?limit=${MAX_LIMIT}`,
      z.array(serverRun),
    );
    return runs.sort((left, right) => Date.parse(left.created_at) - Date.parse(right.created_at));
  }

  /** The run once it has ended. Throws when `signal` aborts. */
  async waitForRun(threadId: string, started: Run, signal: AbortSignal): Promise<Run> {
    let run = started;
    while (isActive(run)) {
      await setTimeout(LOOK_AGAIN_MS, undefined, { signal });
      run = await this.request(`GET ${runPath(threadId, run.run_id)}`, serverRun);
    }
    return run;
  }

  /**
   * Starts a run from the head, set up as the last one was. Null if another is under way. It names no checkpoint:
   * at an old one, the answer that was given there would be used again.
   */
  async startRun(thread: ServerThread, last: Run | undefined, request: RunRequest): Promise<Run | null> {
    const assistant = assistantOf(thread);
    if (!assistant) throw new StepbackError('failed', 'The thread does not say which graph runs it.');
    const settings = RUN_SETTINGS.flatMap((name) => (last?.kwargs[name] ? [[name, last.kwargs[name]]] : []));
    const body = refusingMasks({
      ...Object.fromEntries(settings),
      ...request,
      assistant_id: assistant,
      multitask_strategy: 'reject',
      // JS then refuses an answer whose question has gone. Python ignores such an answer.
      ...(request.command !== undefined && { strict_resume: true }),
    });
    try {
      return await this.request(`POST ${threadPath(thread.thread_id)}/runs`, serverRun, body);
    } catch (error) {
      if (error instanceof ServerRefusal && /already running/.test(error.message)) return null;
      return nullOn(409)(error);
    }
  }

  async cancelRun(threadId: string, runId: string): Promise<void> {
    await this.request(`POST ${runPath(threadId, runId)}/cancel`, anyJson);
  }

  /** Null where the server cannot draw it. */
  async graph(assistant: string): Promise<Json> {
    if (!listedThread.shape.thread_id.safeParse(assistant).success) return null;
    const path = `/assistants/${encodeURIComponent(assistant)}/graph?xray=true` as const;
    return this.request(`GET ${path}`, anyJson).catch(nullOn());
  }

  /** Adds a checkpoint that becomes the head, and gives its id. */
  async updateState(threadId: string, values: Json, asNode?: string, from?: string): Promise<string> {
    const body = refusingMasks({ values, as_node: asNode, checkpoint_id: from });
    const { checkpoint } = await this.request(`POST ${threadPath(threadId)}/state`, updatedState, body);
    return checkpoint.checkpoint_id;
  }

  /** Makes a copy of a step the head. Its tasks get new ids, so none has an answer or a result. */
  async rewind(threadId: string, checkpointId: string): Promise<void> {
    await this.updateState(threadId, null, '__copy__', checkpointId);
  }

  async copyThread(threadId: string): Promise<string> {
    return (await this.request(`POST ${threadPath(threadId)}/copy`, listedThread, {})).thread_id;
  }

  async createThread(metadata: JsonObject): Promise<string> {
    return (await this.request('POST /threads', listedThread, refusingMasks({ metadata }))).thread_id;
  }

  async deleteThread(threadId: string): Promise<void> {
    await this.request(`DELETE ${threadPath(threadId)}`, anyJson);
  }
}
