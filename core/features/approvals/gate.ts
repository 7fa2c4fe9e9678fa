import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { anyJson } from '#core/io/shape.ts';
import type { Library } from '#core/library/library.ts';
import { companionPath } from '#core/library/location.ts';
import { findRun } from '#core/library/read/lookup.ts';
import { outdatedStores } from '#core/library/stores.ts';
import { stepback } from '#core/sources/stepback/index.ts';
import { journalPath, openJournal } from '#core/sources/stepback/journal.ts';
import { actionOf } from '#core/sources/stepback/records.ts';
import { localSyncer } from '#core/sync/local-syncer.ts';
import { adoptOwnStore } from '#core/sync/own-store.ts';
import type { Json } from '#shared/json.ts';
import { ask, type AskOptions, type Outcome, type Question } from './direct/ask.ts';
import { hasViewer } from './direct/viewers.ts';
import { requestListener } from './listener.ts';

export const gateRequest = z.object({
  session: z.string().min(1),
  name: z.string().min(1),
  arguments: anyJson,
  callId: z.string().min(1).nullish(),
  reason: z.string().nullish(),
  title: z.string().nullish(),
  cwd: z.string().nullish(),
  /** From the agent client, whose run records the call itself: the step that it is at, if it has one. */
  checkpoint: z.string().nullable().optional(),
});

export type GateRequest = z.output<typeof gateRequest>;

export interface GateAnswer {
  decision: 'approve' | 'reject';
  /** What to run the call with, which the person may have edited. */
  arguments: Json;
  reason: string | null;
}

const IMPORT_WAIT_MS = 250;

/** Attaches the request to a known run, or else makes it a step of a run of its own. */
function place(
  library: Library,
  request: GateRequest,
  cwd: string,
): Pick<Question, 'source' | 'session' | 'checkpoint'> {
  const { session: run, checkpoint, name } = request;
  if (checkpoint !== undefined)
    return { source: stepback.name, session: { nativeId: run }, checkpoint: checkpoint ?? undefined };
  const { source = stepback.name, nativeId = run, scope } = findRun(library, run) ?? {};
  const session = { nativeId, scope: scope ?? undefined };
  if (source !== stepback.name) return { source, session };

  const step = { type: 'request', id: randomUUID(), at: Date.now(), name, arguments: request.arguments };
  const header = { run: nativeId, title: request.title ?? undefined, cwd };
  openJournal(journalPath(companionPath(library.path, 'runs'), nativeId), header, [step]);
  return { source, session, checkpoint: step.id };
}

/** With no window to read the journals, the run would be missing from `stepback sessions`. */
async function readJournals(library: Library): Promise<void> {
  if (!library.isHistoryCurrent || outdatedStores(library, [stepback]).length > 0) return;
  // An import in another terminal must not hold up the question. The next sync finds the run.
  library.waitForHistoryAtMost(IMPORT_WAIT_MS);
  const parts = { library, sources: [stepback] };
  const syncer = localSyncer({ ...parts, requests: requestListener(parts), emit: () => {} });
  const storeId = adoptOwnStore(library);
  if (storeId) await syncer.sync(storeId, null).finally(syncer.close);
}

function answerFor({ decision, detail }: Outcome, asked: Json): GateAnswer {
  if (decision?.type === 'approve') return { decision: 'approve', arguments: asked, reason: null };
  if (decision?.type === 'edit') return { decision: 'approve', arguments: decision.arguments, reason: null };
  const reason = decision?.type === 'reject' ? (decision.reason ?? null) : detail;
  return { decision: 'reject', arguments: asked, reason };
}

export async function askAtGate(
  library: Library,
  request: GateRequest,
  { durable, ...options }: AskOptions & { durable: boolean },
): Promise<{ outcome: Outcome; answer: GateAnswer }> {
  const { name, arguments: asked, callId, reason, title } = request;
  const cwd = request.cwd ?? process.cwd();
  const where = place(library, request, cwd);
  if (where.source === stepback.name && !(await hasViewer(library)))
    await readJournals(library).catch(() => {});
  const isOwnStep = request.checkpoint === undefined && where.checkpoint !== undefined;
  const question: Question = {
    ...where,
    cwd,
    durable,
    title: title ?? undefined,
    reason: reason ?? undefined,
    call: {
      name,
      arguments: asked,
      callId: isOwnStep ? where.checkpoint : (callId ?? undefined),
      action: actionOf(asked),
      choices: ['approve', 'edit', 'reject'],
    },
  };
  const outcome = await ask(library, question, options);
  return { outcome, answer: answerFor(outcome, asked) };
}
