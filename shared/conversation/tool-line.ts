import { diffLines } from '../diff-lines.ts';
import type { ToolAction, ToolOutcome } from '../model/item.ts';
import { itemPreview } from '../summary.ts';
import { codeOnOneLine, visibleText } from '../visible-text.ts';
import type { ToolUse } from './entries.ts';

const SUBJECT_LENGTH = 400;
/** These say more than the tool's name: some agents read a file with their shell tool. */
const VERBS: Partial<Record<ToolAction['type'], string>> = { shell: '$', read: 'Read' };

/** A path in two parts, so that a narrow line can give up the folder and keep the name. */
export interface ShortPath {
  folder: string;
  name: string;
}

/** What a call did, in one line. Its texts have nothing invisible. */
export interface ToolLine {
  /** The tool's name, or `$` for a shell command. */
  verb: string;
  /** The command, or the arguments in words. Empty where `paths` says it. */
  subject: string;
  paths: ShortPath[];
  outcome: ToolOutcome | 'none';
  exitCode: number | undefined;
  durationMs: number | undefined;
  /** In lines. Null unless it changed a file. */
  change: { added: number; removed: number } | null;
}

/** Relative to the project's folder, if it lies inside. */
export function shortPath(path: string, project: string | null): ShortPath {
  const root = project?.replace(/[/\\]$/, '');
  const isInside = root && path.startsWith(root) && /[/\\]/.test(path.charAt(root.length));
  const shown = visibleText(isInside ? path.slice(root.length + 1) : path);
  const start = Math.max(shown.lastIndexOf('/', shown.length - 2), shown.lastIndexOf('\\')) + 1;
  return { folder: shown.slice(0, start), name: shown.slice(start) };
}

export function commandLine(command: string): string {
  return codeOnOneLine(command, SUBJECT_LENGTH);
}

function changeIn(files: { diff: string }[]): ToolLine['change'] {
  const lines = files.flatMap(({ diff }) => diffLines(diff));
  const count = (wanted: string): number => lines.filter(({ kind }) => kind === wanted).length;
  return { added: count('added'), removed: count('removed') };
}

function subjectOf({ call, results, nested }: ToolUse): string {
  const action = results.at(-1)?.action ?? call?.action;
  if (action?.type === 'shell') return commandLine(action.command);
  // The calls that a script made have their own lines.
  if (action?.type === 'script') return nested.length > 0 ? '' : commandLine(action.code);
  const item = call ?? results.at(-1);
  return action || !item ? '' : visibleText(itemPreview(item, SUBJECT_LENGTH));
}

export function toolLine(use: ToolUse, project: string | null): ToolLine {
  const { call } = use;
  const result = use.results.at(-1);
  const action = result?.action ?? call?.action;
  const files = action?.type === 'edit' ? action.files : [];
  const ran = result?.outcome === 'ok' || result?.outcome === 'unknown';
  const elapsed = result?.at !== undefined && call?.at !== undefined ? result.at - call.at : 0;
  return {
    verb: (action && VERBS[action.type]) ?? visibleText(call?.name ?? result?.name ?? 'Tool result'),
    subject: subjectOf(use),
    paths: (action?.type === 'read' ? [action] : files).map(({ path }) => shortPath(path, project)),
    outcome: result?.outcome ?? 'none',
    exitCode: result?.exitCode,
    durationMs: result?.durationMs ?? (elapsed > 0 ? elapsed : undefined),
    change: ran && files.length > 0 ? changeIn(files) : null,
  };
}
