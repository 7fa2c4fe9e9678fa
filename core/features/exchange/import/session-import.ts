import { SESSION_ITSELF, type SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findCheckpoint, findSession } from '#core/library/read/lookup.ts';
import { readResponses } from '#core/library/read/usage.ts';
import { excludedProjects } from '#core/library/write/keep-out.ts';
import { dropOtherParts } from '#core/library/write/parts.ts';
import { patchSession } from '#core/library/write/session-rows.ts';
import { placeCheckpoints } from '#core/library/write/timeline.ts';
import { markTrouble } from '#core/library/write/trouble.ts';
import { UsageLedger } from '#core/library/write/usage-ledger.ts';
import type { Source } from '#core/sources/source.ts';
import type { ImportedSession } from '#shared/model/exchange.ts';
import { keepApproval } from '../bundle/approvals.ts';
import type { BundleEntry, ListName } from '../bundle/schema.ts';
import type { BundledSession, BundleFile } from './bundle-file.ts';
import { addsResponse, exampleKindAfter, writeHead, writeOwnPart, writeResponse, writeStep } from './rows.ts';
import { verdictOn, type Verdict } from './verdict.ts';

// A transaction is short, so that syncs and other processes get the lock in between.
const BATCH_BYTES = 2 ** 20;
const BATCH_MS = 50;
const EXCLUDED: Verdict = { action: 'skip', reason: 'Its project is excluded in Settings.' };

/** Writes one session of a bundle that has been checked. If it is cut short, running it again finishes it. */
export class SessionImport {
  readonly #library: Library;
  readonly #source: Source;
  readonly #bundle: BundleFile;
  readonly #session: BundledSession;
  readonly #committed: (newCheckpoints: number) => Promise<void>;
  #changed = false;
  #stepCount = 0;

  constructor(
    library: Library,
    source: Source,
    bundle: BundleFile,
    session: BundledSession,
    committed: (newCheckpoints: number) => Promise<void>,
  ) {
    this.#library = library;
    this.#source = source;
    this.#bundle = bundle;
    this.#session = session;
    this.#committed = committed;
  }

  async #write(write: (session: SessionRow, ledger: UsageLedger) => number | void): Promise<void> {
    const library = this.#library;
    const before = library.rowsWritten;
    const newCheckpoints = library.write(() => {
      const session = findSession(library, this.#session.head.id);
      if (!session?.imported)
        throw new Error('It was deleted, or found in a store, while it was being imported.');
      const ledger = new UsageLedger(library);
      const count = write(session, ledger);
      ledger.settle();
      return count ?? 0;
    });
    this.#changed ||= library.rowsWritten > before;
    await this.#committed(newCheckpoints);
  }

  async *#batches<List extends ListName>(list: List): AsyncGenerator<BundleEntry<List>[]> {
    let batch: BundleEntry<List>[] = [];
    let start = this.#session.lists.get(list) ?? 0;
    for await (const { entry } of this.#bundle.entries(this.#session, list)) {
      batch.push(entry);
      if (this.#bundle.offset - start < BATCH_BYTES) continue;
      yield batch;
      [batch, start] = [[], this.#bundle.offset];
    }
    if (batch.length > 0) yield batch;
  }

  async #writeCheckpoints(overwrite: boolean): Promise<void> {
    const library = this.#library;
    for await (const batch of this.#batches('checkpoints')) {
      this.#stepCount += batch.length;
      // A few bytes of patch can stand for a large record, so size alone does not bound the time.
      while (batch.length > 0) {
        await this.#write((session) => {
          const changes = [];
          const deadline = performance.now() + BATCH_MS;
          for (
            let entry = batch.shift();
            entry;
            entry = performance.now() < deadline ? batch.shift() : undefined
          ) {
            if (overwrite || !findCheckpoint(library, session, entry.nativeId))
              changes.push(writeStep(library, session, entry));
          }
          if (changes.some((change) => change !== 'kept-in-place'))
            placeCheckpoints(library, session, changes.includes('moved'));
          return changes.filter((change) => change === 'added').length;
        });
      }
    }
  }

  async #writeLists(overwrite: boolean): Promise<{ parts: string[]; responses: string[] }> {
    const library = this.#library;
    const keys = { parts: [] as string[], responses: [] as string[] };
    await this.#writeCheckpoints(overwrite);
    for await (const batch of this.#batches('parts')) {
      await this.#write((session) => batch.forEach((entry) => writeOwnPart(library, session, entry)));
      for (const { key } of batch) keys.parts.push(key);
    }
    for await (const batch of this.#batches('responses')) {
      await this.#write((session, ledger) =>
        batch
          .filter((entry) => overwrite || addsResponse(library, session, entry))
          .forEach((entry) => writeResponse(session, entry, ledger)),
      );
      for (const { key } of batch) keys.responses.push(key);
    }
    for await (const batch of this.#batches('approvals')) {
      await this.#write(({ id }) =>
        library.writeApprovals(() => batch.forEach((entry) => keepApproval(library, id, entry, overwrite))),
      );
    }
    return keys;
  }

  /** The facts come last: until they are written, the bundle still counts as the better copy. */
  async #replace(): Promise<void> {
    const { head } = this.#session;
    const { parts, responses } = await this.#writeLists(true);
    await this.#write((session, ledger) => {
      // The steps that a part leaves out are still masked.
      const staysMasked =
        head.partial && Boolean(session.redacted) && session.checkpointCount > this.#stepCount;
      writeHead(this.#library, this.#source, { ...head, redacted: head.redacted || staysMasked }, ledger);
      if (head.partial) return;
      const owner = { session: session.key, checkpoint: SESSION_ITSELF };
      dropOtherParts(
        this.#library,
        owner,
        parts.map((key) => ({ key })),
      );
      // A response that the better copy lacks has been replaced by others there.
      const current = new Set(responses);
      for (const { response } of readResponses(this.#library, session)) {
        const key = response.slice(session.source.length + 1);
        if (!current.has(key))
          ledger.record(session, { key, usage: null, checkpoint: null, at: null, model: null });
      }
    });
  }

  async run(): Promise<ImportedSession> {
    const library = this.#library;
    const { head } = this.#session;
    const { id, title } = head;
    const verdict = library.write(() => {
      const kept = findSession(library, id);
      if (kept) return verdictOn(library, kept, head);
      if (head.project !== null && excludedProjects(library).includes(head.project)) return EXCLUDED;
      const ledger = new UsageLedger(library);
      writeHead(library, this.#source, head, ledger);
      ledger.settle();
      return null;
    });
    if (verdict?.action === 'skip') return { id, title, outcome: 'skipped', reason: verdict.reason };
    await (verdict?.action === 'replace' ? this.#replace() : this.#writeLists(false));
    await this.#write((session) => {
      patchSession(library, session, {
        importedAs: exampleKindAfter(session, head),
        recordedCost: head.recordedCost,
      });
      markTrouble(library, session, 'all');
    });
    const outcome = this.#changed ? 'updated' : 'unchanged';
    return { id, title, outcome: verdict ? outcome : 'added', reason: null };
  }
}
