import { dirname, join } from 'node:path';
import { NEAR } from '#core/io/shape.ts';
import type { Scrubbing } from '#core/library/contract/source.ts';
import type { Json } from '#shared/json.ts';
import { blankText } from '../kit/blank-text.ts';
import { checked } from '../kit/cursors.ts';
import { folderSource } from '../kit/json-folder/source.ts';
import { watchDatabase } from '../kit/watch-targets.ts';
import type { Candidate, Detection, Machine, Source, StoreReader } from '../source.ts';
import { cursorIdentity } from './database/cursor.ts';
import { layoutFault } from './database/layout.ts';
import { openDatabase } from './database/reader.ts';
import { fileChanges } from './file-changes.ts';
import { fileFormat } from './files.ts';
import { guidanceFor, prepareFork } from './fork.ts';
import { gatewayChannel } from './gateway/channel.ts';
import { pair, pairingForm } from './gateway/pairing.ts';
import { exportNative, neededUpTo } from './rebuild.ts';
import { DATABASE_NAME, databaseOf, isStateFolder } from './store.ts';

const files = folderSource(fileFormat);

function discover({ home, env }: Machine): string[] {
  const folders = new Set([env.MOBIUS_GATEWAY_STATE_DIR || [], join(home, '.mobius', 'gateway')].flat());
  return [...folders].filter(isStateFolder);
}

function detect(candidate: Candidate): Detection | null {
  const { path } = candidate;
  // The whole state folder is claimed, because it also holds the gateway's credentials.
  if (candidate.kind === 'folder') return isStateFolder(path) ? { store: path } : null;
  if (candidate.kind === 'file') return files.detect(candidate);

  const fault = layoutFault(candidate.tables);
  if (fault) return fault.closeness > NEAR ? fault : null;
  const folder = dirname(path);
  return { store: isStateFolder(folder) && path === join(folder, DATABASE_NAME) ? folder : path };
}

/** A store that is missing for now does not say what kind it is, so each pass looks again. */
function open(store: string): StoreReader {
  const fileReader = files.open(store);
  let databaseReader: StoreReader | undefined;
  const reader = (): StoreReader => {
    const database = databaseOf(store);
    if (database !== null) databaseReader ??= openDatabase(database);
    return databaseReader ?? fileReader;
  };
  return {
    read: (context) => reader().read(context),
    replay(context, earlier) {
      // If the store has gone, its sessions tell whether it was a database: only those from files have an address.
      const [session] = earlier.sessions();
      if (session?.address === null)
        databaseReader ??= openDatabase(databaseOf(store) ?? join(store, DATABASE_NAME));
      return reader().replay?.(context, earlier) ?? [];
    },
    close: () => databaseReader?.close?.(),
  };
}

function scrubCursor(cursor: Json, scrubbing: Scrubbing): Json {
  const ref = checked(cursorIdentity, cursor)?.ref;
  if (!ref) return files.scrubCursor(cursor, scrubbing);
  return scrubbing.isKeptOut(ref) ? blankText(cursor, ['title', 'lastError']) : cursor;
}

export const mobius: Source = {
  name: 'mobius',
  version: 2,
  label: 'mobius',
  reads: 'a gateway’s state folder, a checkpoint database, or checkpoint JSON files',
  discover,
  detect,
  watch(store) {
    const database = databaseOf(store);
    return database === null ? files.watch(store) : [watchDatabase(database)];
  },
  open,
  scrubCursor,
  exportNative,
  neededUpTo,
  approvals: gatewayChannel,
  fileChanges,
  guidanceFor,
  prepareFork,
  pairing: { form: pairingForm, pair },
};
