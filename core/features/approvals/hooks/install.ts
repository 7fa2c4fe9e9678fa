import { hash } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { structuredPatch } from 'diff';
import type { EngineContext } from '#core/features/context.ts';
import { causeOf, onFile } from '#core/io/file-errors.ts';
import { realPath } from '#core/io/real-path.ts';
import { decodeExactly, splitMark } from '#core/io/text.ts';
import { replaceFile } from '#core/io/whole-file.ts';
import { readSetting, writeSetting, type HookTrace } from '#core/library/agent-settings.ts';
import type { Hook } from '#core/sources/asking.ts';
import { codeOf, StepbackError } from '#shared/errors.ts';
import type { Json } from '#shared/json.ts';
import type { HookChange, HookPart, HookPlan, HookStatus } from '#shared/model/agent.ts';
import { hasHook, valueOf, withEntry, withoutHook } from './settings-text.ts';

export interface HookedSource {
  name: string;
  hook: Hook;
}

export interface WantedChange {
  change: HookChange;
  parts: HookPart[];
}

/** One list of hooks in the settings. */
interface HookList {
  part: HookPart;
  listAt: string[];
  entry(command: string): Json;
  /** The key in the `hookTraces` setting that records what was created for it. */
  key: string;
}

/** Null stands for no file. */
interface Rewrite {
  path: string;
  before: string | null;
  after: string | null;
  traces: Record<string, HookTrace>;
  /** The file's folder was made for the hook. */
  madeFolder: boolean;
}

function readText(path: string): string | null {
  try {
    return decodeExactly(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** The file that a link leads to, even one that is not there yet, so that the link stays a link. */
function targetOf(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realPath(dirname(path)), readlinkSync(path))) : path;
}

function hookListsOf({ listAt, entry, snapshots }: Hook, path: string): HookList[] {
  return [
    { part: 'approvals', listAt, entry, key: path },
    ...snapshots.lists.map((list): HookList => ({
      part: 'snapshots',
      listAt: list,
      entry: snapshots.entry,
      key: [path, ...list].join('\n'),
    })),
  ];
}

function awaitsTrust(hook: Hook, ...given: Parameters<Required<Hook>['awaitsTrust']>): boolean {
  try {
    return hook.awaitsTrust?.(...given) ?? false;
  } catch {
    // The agent reports its own broken settings, and they must not keep the hook from being removed.
    return false;
  }
}

export function hookStatus({ machine, launcher }: EngineContext, { name, hook }: HookedSource): HookStatus {
  const path = hook.settingsFile(machine);
  const about = { path, notes: hook.notes, snapshotNotes: hook.snapshots.notes };
  try {
    const text = readText(path);
    const [settings, command] = [valueOf(text), launcher.hookCommand(name)];
    const has = (listAt: string[]): boolean => hasHook(text, listAt, command);
    const installed = has(hook.listAt);
    return {
      ...about,
      installed,
      snapshots: hook.snapshots.lists.every(has),
      problem: hook.obstacleIn(settings, text ?? ''),
      ...(installed && awaitsTrust(hook, settings, command, machine) && { awaitsTrust: true }),
    };
  } catch (error) {
    return { ...about, installed: false, snapshots: false, problem: causeOf(error) };
  }
}

function rewriteFor(
  { library, machine, launcher }: EngineContext,
  { name, hook }: HookedSource,
  { change, parts }: WantedChange,
): Rewrite {
  const [path, command] = [hook.settingsFile(machine), launcher.hookCommand(name)];
  const [lists, traces] = [hookListsOf(hook, path), { ...readSetting(library, name, 'hookTraces') }];
  return onFile(path, () => {
    const before = readText(path);
    let [after, madeFolder] = [before, false];
    const isThere = ({ listAt }: HookList): boolean => hasHook(after, listAt, command);
    for (const list of lists.filter(({ part }) => parts.includes(part))) {
      const { listAt, entry, key } = list;
      if (change === 'uninstall') {
        after = withoutHook(after, listAt, command, traces[key]);
        madeFolder ||= traces[key]?.madeFolder ?? false;
      } else if (!isThere(list)) {
        const { text, trace } = withEntry(after, listAt, entry(command));
        // Our lists share the record of what was created for the first, so the last to be removed cleans that up.
        const isMade = (each?: HookTrace): boolean => each !== undefined && each.depth < listAt.length;
        const first = lists
          .filter(isThere)
          .map((other) => traces[other.key])
          .find(isMade);
        traces[key] = (isMade(trace) && first) || {
          ...trace,
          madeFolder: !existsSync(dirname(targetOf(path))),
        };
        after = text;
      }
    }
    return { path, before, after, traces, madeFolder };
  });
}

function diffOf({ before, after }: Rewrite): string {
  const shown = (text: string | null): string => splitMark(text ?? '').rest.replaceAll('\r\n', '\n');
  return structuredPatch('', '', shown(before), shown(after), '', '', { context: 2 })
    .hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldLines && oldStart},${oldLines} +${newLines && newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}

function planOf(rewrite: Rewrite): HookPlan {
  const { path, before, after } = rewrite;
  const effect = before === after ? 'none' : before === null ? 'create' : after === null ? 'delete' : 'edit';
  return {
    path,
    effect,
    diff: diffOf(rewrite),
    token: hash('sha256', JSON.stringify([path, before, after])),
  };
}

export function planHook(context: EngineContext, source: HookedSource, wanted: WantedChange): HookPlan {
  return planOf(rewriteFor(context, source, wanted));
}

function changedSince(path: string): StepbackError {
  return new StepbackError(
    'conflict',
    `${path}: It has changed since you saw the change. Nothing was written.`,
  );
}

async function write({ path, before, after, madeFolder }: Rewrite): Promise<void> {
  const target = targetOf(path);
  const folder = dirname(target);
  // A rename would replace a read-only file without a word.
  if (before !== null) onFile(path, () => accessSync(target, constants.W_OK));
  if (after === null) {
    return onFile(path, () => {
      rmSync(target);
      if (madeFolder && readdirSync(folder).length === 0) rmdirSync(folder);
    });
  }
  onFile(folder, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  await replaceFile(target, after, {
    mode: before === null ? undefined : statSync(target).mode & 0o777,
    beforeRename() {
      if (readText(target) !== before) throw changedSince(path);
    },
  });
}

/** Makes the change that `token` stands for, and no other. */
export async function changeHook(
  context: EngineContext,
  source: HookedSource,
  wanted: WantedChange,
  token: string,
): Promise<void> {
  const { library } = context;
  const rewrite = rewriteFor(context, source, wanted);
  if (planOf(rewrite).token !== token) throw changedSince(rewrite.path);
  if (wanted.change === 'install') {
    await context.launcher.write();
    writeSetting(library, source.name, 'hookTraces', rewrite.traces);
  }
  if (rewrite.before !== rewrite.after) await write(rewrite);
}
