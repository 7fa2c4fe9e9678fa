// Three kinds of store, `sqlite/`, `postgres/` and `server/`, each give a thread as the rows of the SQLite saver.
// `decode/` reads those rows, and `steps/` turns them into a session, with `usage/` for its tokens. `answers/` finds
// the open questions and follows their answers. `fork/` picks a new thread's rows, and `edit/` changes their values.
import { join } from 'node:path';
import { StepbackError } from '#shared/errors.ts';
import { watchDatabase } from '../kit/watch-targets.ts';
import { isUrl } from '../remote.ts';
import type { ApprovalChannel, Candidate, Detection, Source } from '../source.ts';
import { fileChanges, pathsInState } from './decode/files.ts';
import { guidanceFor } from './decode/guidance.ts';
import { describeRecord } from './decode/records.ts';
import { postgres } from './postgres/index.ts';
import { detectProject } from './server/address.ts';
import { serverGuidance } from './server/guidance.ts';
import { server } from './server/index.ts';
import { exportThread, isFromServer, neededFor, topologyOf } from './server/kept.ts';
import { resumeRows } from './sqlite/channel.ts';
import { exportedIds, exportNative } from './sqlite/export.ts';
import { prepareFork } from './sqlite/fork.ts';
import { SaverReader } from './sqlite/reader.ts';
import { COLUMNS, schemaFault } from './sqlite/schema.ts';
import type { StoreKind } from './store-kind.ts';

const sqlite: StoreKind = { open: (store) => new SaverReader(store), approvals: resumeRows, prepareFork };

const KINDS: StoreKind[] = [sqlite, postgres, server];

function kindAt(place: string): StoreKind {
  return KINDS.find(({ remote }) => remote?.schemes.some((name) => place.startsWith(`${name}://`))) ?? sqlite;
}

const approvals: ApprovalChannel = {
  deliver: (delivery) => kindAt(delivery.store.path).approvals.deliver(delivery),
  confirm: (delivery) => kindAt(delivery.store.path).approvals.confirm(delivery),
  async retract(delivery) {
    const channel = kindAt(delivery.store.path).approvals;
    if (!channel.retract) throw new StepbackError('conflict', 'The graph has already continued.');
    await channel.retract(delivery);
  },
};

function detect(candidate: Candidate): Detection | null {
  const columns = candidate.kind === 'sqlite' ? candidate.tables.get('checkpoints') : undefined;
  if (candidate.kind !== 'sqlite' || !columns) return null;
  const fault = schemaFault(candidate.tables);
  if (fault === null) return { store: candidate.path };
  const present = COLUMNS.checkpoints.filter((column) => columns.includes(column));
  return {
    nearMiss: `This looks like a LangGraph store, but ${fault}.`,
    closeness: present.length / COLUMNS.checkpoints.length,
  };
}

export const langgraph: Source = {
  name: 'langgraph',
  version: 4,
  label: 'LangGraph',
  reads: 'a SqliteSaver file, or the URL of a PostgresSaver database or of a LangGraph server',
  limits: 'Redis is not read.',
  // Each program chooses its own file, so there is no usual place.
  discover: () => [],
  detect: (candidate) => detect(candidate) ?? detectProject(candidate),
  remotes: KINDS.flatMap(({ remote }) => remote ?? []),
  watch: (store) => (isUrl(store) ? [] : [watchDatabase(store)]),
  open: (store, reach) => kindAt(store).open(store, reach),
  exportNative: (history, checkpoint) =>
    (isFromServer(history) ? exportThread : exportNative)(history, checkpoint),
  neededUpTo: (history, checkpoint) =>
    isFromServer(history)
      ? neededFor(history, checkpoint)
      : { checkpoints: exportedIds(history, checkpoint) },
  topologyOf,
  describeRecord,
  runsGraphs: true,
  approvals,
  guessesFolder: true,
  fileChanges,
  pathsInState,
  guidanceFor: (target) =>
    isFromServer(target.history) ? serverGuidance(target.history, target.nativeId) : guidanceFor(target),
  hostOf: (store) => kindAt(store).host,
  prepareFork: (request) =>
    (isFromServer(request.history) ? server : kindAt(request.store.path)).prepareFork(request),
  storeForImport: (folder) => join(folder, 'imported-forks.sqlite'),
};
