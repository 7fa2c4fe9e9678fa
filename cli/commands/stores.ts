import { resolve } from 'node:path';
import type { Engine } from '#core/host/engine.ts';
import { realPath } from '#core/io/real-path.ts';
import { StepbackError } from '#shared/errors.ts';
import { formatCount, plural } from '#shared/format.ts';
import type { ImportedBundle } from '#shared/model/exchange.ts';
import {
  credentialNameOf,
  describeServer,
  type AddReport,
  type Problem,
  type Store,
  type SyncReport,
  type StoreRemoval,
} from '#shared/model/store.ts';
import { isUrl, pastedUrl, withoutSecrets } from '#shared/url.ts';
import { ask, pipedLines } from '../ask.ts';
import { printNote } from '../output.ts';
import { finishIndex } from '../progress.ts';
import type { Report } from '../run.ts';
import { inline, lines, paragraphs, section, table } from '../text/layout.ts';
import { timeText } from '../text/values.ts';

const PROBLEMS_SHOWN = 20;
const CREDENTIAL_HINT = 'To give a password or key, run "stepback add URL --ask-credential".';

function problemLines(problems: Problem[], total = problems.length): string[] {
  const shown = problems.slice(0, PROBLEMS_SHOWN).map(({ path, message }) => inline(`${path}: ${message}`));
  return total > shown.length ? [...shown, `…and ${plural(total - shown.length, 'more problem')}.`] : shown;
}

function countsText({ sessions, checkpoints }: SyncReport): string {
  return `${plural(sessions, 'new session')}, ${plural(checkpoints, 'new checkpoint')}.`;
}

/** A store's URL spells out what the typed one may leave to defaults. */
function isAddedAs(place: string, typed: string): boolean {
  const [own, given] = [URL.parse(place), URL.parse(typed)];
  if (!own || !given || !isUrl(typed) || own.hostname !== given.hostname.toLowerCase()) return false;
  const partsOf = ({ protocol, port, username, pathname, searchParams }: URL): unknown[] => [
    protocol.replace('postgresql:', 'postgres:'),
    port,
    username,
    pathname.replace(/\/$/, ''),
    searchParams.get('schema'),
  ];
  return partsOf(given).every((part, index) => !part || part === partsOf(own)[index]);
}

export async function findStore(engine: Engine, idOrPath: string): Promise<Store> {
  const path = isUrl(idOrPath) ? idOrPath : realPath(resolve(idOrPath));
  const all = await engine.call('stores.list', {});
  const exact = all.filter((store) => store.id === idOrPath || store.path === path);
  const matches =
    exact.length > 0 ? exact : all.filter((store) => isAddedAs(store.path, pastedUrl(idOrPath)));
  const [store] = matches;
  if (!store)
    throw new StepbackError(
      'not-found',
      `There is no store "${withoutSecrets(idOrPath)}". See "stepback stores".`,
    );
  if (matches.length === 1) return store;
  const ids = matches.map(({ id, source }) => `${id} (${source})`).join(', ');
  throw new StepbackError(
    'invalid',
    `${withoutSecrets(path)} holds more than one store. Use one of these ids: ${ids}.`,
  );
}

function bundleLines({ path, sessions }: ImportedBundle): string {
  const outcomes = sessions.map(({ id, title, outcome, reason }) =>
    inline(`${id}  ${outcome.padEnd(9)}  ${title}${reason ? ` (${reason})` : ''}`),
  );
  return section(`From ${path}:`, lines(...outcomes));
}

async function reportAdded(engine: Engine, report: AddReport): Promise<Report> {
  await finishIndex(engine, report.checkpoints);
  return {
    json: report,
    text: () =>
      lines(
        ...report.stores.map(({ source, path }) => inline(`Added ${path} (${source}).`)),
        ...report.bundles.map(bundleLines),
        countsText(report),
      ),
    notes: problemLines(report.problems),
    failed: report.unreadable.length > 0,
  };
}

interface ServerOptions {
  days?: number | 'all';
  askCredential?: boolean;
  allowRules?: boolean;
}

function limitOf({ days }: ServerOptions): number | null | undefined {
  return days === 'all' ? null : days;
}

async function readCredential(engine: Engine, url: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return (await pipedLines())[0];
  const name = credentialNameOf((await engine.call('app.info', {})).sources, url);
  return (await ask(`${name} for ${withoutSecrets(url)}: `, true)) || undefined;
}

function isRefused({ problems }: AddReport): boolean {
  return problems.some(({ code }) => code === 'refused');
}

export async function add(engine: Engine, typed: string[], options: ServerOptions): Promise<Report> {
  const paths = typed.map(pastedUrl);
  const url = paths.length === 1 ? paths.find(isUrl) : undefined;
  if (options.askCredential && !url)
    throw new StepbackError('invalid', '--ask-credential takes one URL, alone.');
  const addWith = (credential?: string): Promise<AddReport> =>
    engine.call('stores.add', { paths, credential, days: limitOf(options) });

  let added = await addWith(url && options.askCredential ? await readCredential(engine, url) : undefined);
  if (url && !options.askCredential && process.stdin.isTTY && isRefused(added)) {
    for (const line of problemLines(added.problems)) printNote(line);
    const credential = await readCredential(engine, url);
    if (credential) added = await addWith(credential);
  }
  const report = await reportAdded(engine, added);
  if (isRefused(added) && !options.askCredential) report.notes?.push(CREDENTIAL_HINT);
  return report;
}

export async function configure(engine: Engine, idOrPath: string, options: ServerOptions): Promise<Report> {
  const { id } = await findStore(engine, idOrPath);
  const store = await engine.call('stores.configure', {
    id,
    days: limitOf(options),
    allowRules: options.allowRules,
  });
  return { json: store, text: () => lines(inline(store.path), store.server && describeServer(store.server)) };
}

/** Reads what is new for a session, and waits for no server but its own. */
export async function syncFor(engine: Engine, id: string): Promise<void> {
  await engine.call('stores.sync', { local: true });
  const session = await engine.call('sessions.get', { id }).catch(() => null);
  const servers = (await engine.call('stores.list', {})).filter(
    (store) => store.server && (!session || session.storeId === store.id),
  );
  await Promise.all(servers.map((store) => engine.call('stores.sync', { id: store.id })));
}

export async function importBundles(engine: Engine, paths: string[]): Promise<Report> {
  return reportAdded(engine, await engine.call('bundles.import', { paths }));
}

export async function sync(engine: Engine): Promise<Report> {
  const report = await engine.call('stores.sync', {});
  await finishIndex(engine, report.checkpoints);
  return { json: report, text: () => countsText(report), notes: problemLines(report.problems) };
}

function storesText(all: Store[]): string {
  return paragraphs(
    table(all, [
      { heading: 'ID', cell: (store) => store.id },
      { heading: 'SOURCE', cell: ({ source, example }) => (example ? `${source} (example)` : source) },
      { heading: 'SESSIONS', cell: (store) => formatCount(store.sessionCount), right: true },
      { heading: 'LAST ACTIVITY', cell: (store) => timeText(store.lastActivityAt) },
      { heading: 'PAIRED', cell: ({ pairing }) => (pairing ? (pairing.paired ? 'yes' : 'no') : '') },
      { heading: 'PATH', cell: (store) => store.path },
    ]),
    section('Servers', lines(...all.map(({ id, server }) => server && `${id}  ${describeServer(server)}`))),
    section(
      'Resume commands',
      lines(
        ...all.map(
          ({ id, resume }) => resume !== null && inline(`${id}  ${resume.command}  (in ${resume.folder})`),
        ),
      ),
    ),
    ...all.map(({ id, problems, problemCount }) =>
      section(`Problems in ${id}`, lines(...problemLines(problems, problemCount))),
    ),
  );
}

export async function stores(engine: Engine): Promise<Report> {
  const all = await engine.call('stores.list', {});
  const found = await engine.call('stores.discover', {});
  return {
    json: all,
    text: () =>
      paragraphs(
        all.length > 0 ? storesText(all) : 'No stores. Add one with "stepback add PATH".',
        section(
          'Found, and not read',
          lines(...found.map(({ source, path }) => inline(`${path} (${source})`))),
        ),
      ),
  };
}

function deletionText({ leaving, staying }: StoreRemoval): string {
  const kept = staying > 0 ? `, except for ${plural(staying, 'session')} that another store holds too` : '';
  return `is deleted${kept}. ${plural(leaving, 'session')} left the library`;
}

export async function remove(
  engine: Engine,
  idOrPath: string,
  options: { deleteHistory?: boolean },
): Promise<Report> {
  const { id, source, path } = await findStore(engine, idOrPath);
  const history = options.deleteHistory ? deletionText(await engine.call('stores.removal', { id })) : 'stays';
  await engine.call('stores.remove', { id, history: options.deleteHistory ? 'delete' : 'keep' });
  return { json: { id, source, path }, text: () => `${path} is no longer read. Its history ${history}.` };
}
