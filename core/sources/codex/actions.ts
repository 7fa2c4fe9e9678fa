import { fileURLToPath } from 'node:url';
import { quote } from 'shell-quote';
import { asArray, asObject, asString, type Json } from '#shared/json.ts';
import type { EditedFile, ToolAction } from '#shared/model/item.ts';

export const SHELL_TOOLS = new Set([
  'exec_command',
  'shell',
  'shell_command',
  'local_shell',
  'container.exec',
]);
const PLAIN_READ = /^(?:cat|sed -n '?\d+,\d+p'?) ([\w./@+][\w./@+-]*)$/;

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./g;
const SEARCH = /^\s*(?:rg|[efp]?grep|git grep|which|command -v|test|\[)\s/;

/** Whether it ends with a program whose exit status 1 says that it found nothing. */
export function isSearch(command: string): boolean {
  const programs = command
    .trim()
    .replaceAll(QUOTED, '_')
    .split(/&&|[|;\n]/);
  return SEARCH.test(programs.at(-1) ?? '');
}

export function localPath(location: string): string {
  try {
    return location.startsWith('file:') ? fileURLToPath(location) : location;
  } catch {
    // A URL from another system, such as one with a host.
    return location;
  }
}

/** Shortens a path inside the thread's folder. */
function pathFrom(cwd: string | null, location: string): string {
  const path = localPath(location);
  return cwd && path.startsWith(cwd) && /[/\\]/.test(path.charAt(cwd.length))
    ? path.slice(cwd.length + 1)
    : path;
}

/** Only a system's own shell: the model may name any program as its shell, and that must stay in view. */
export function isSystemShell(path: string): boolean {
  return /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|da|z)?sh$/.test(path);
}

/** A command as a person would type it, without the shell that Codex wraps it in. */
export function commandOf(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  const words = asArray(value).map(String);
  const [program = '', flag = '', script] = words;
  // Older rollouts name the shell without its folder.
  const isShell = isSystemShell(program) || isSystemShell(`/bin/${program}`);
  return words.length === 3 && isShell && /^-l?c$/.test(flag) && script ? script : quote(words);
}

export function fileReadBy(command: string): string | null {
  return PLAIN_READ.exec(command)?.[1] ?? null;
}

/** The files of a patch in Codex's own envelope. Its hunks have no line numbers. */
function filesOfPatch(patch: string): EditedFile[] {
  const files: EditedFile[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path = ''] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.*)/.exec(line) ?? [];
    const file = files.at(-1);
    if (verb === 'Move to' && file) file.path += ` → ${path}`;
    else if (verb) files.push({ path, diff: verb === 'Delete File' ? '@@ deleted @@\n' : '' });
    else if (line === '*** End Patch') break;
    else if (file && line !== '*** End of File') file.diff += `${line}\n`;
  }
  return files;
}

function wholeFileHunk(content: string, sign: '+' | '-'): string {
  const lines = content === '' ? [] : content.replace(/\n$/, '').split('\n');
  const range = sign === '+' ? `-0,0 +1,${lines.length}` : `-1,${lines.length} +0,0`;
  const ending = /[^\n]$/.test(content.slice(-1)) ? '\\ No newline at end of file\n' : '';
  return `@@ ${range} @@\n${lines.map((line) => `${sign}${line}\n`).join('')}${ending}`;
}

/** The `changes` that Codex reports once it has tried a patch. */
export function appliedPatch(changes: Json | undefined, cwd: string | null): ToolAction | undefined {
  const files = Object.entries(asObject(changes)).map(([location, change]): EditedFile => {
    const { type, content, unified_diff, move_path } = asObject(change);
    return {
      path: pathFrom(cwd, location) + (typeof move_path === 'string' ? ` → ${pathFrom(cwd, move_path)}` : ''),
      // A file that is left empty must not read as deleted.
      diff:
        asString(unified_diff)?.replace(/^(@@ \S+) \+0,0/, '$1 +1,0') ??
        wholeFileHunk(asString(content) ?? '', type === 'delete' ? '-' : '+'),
    };
  });
  return files.length > 0 ? { type: 'edit', files } : undefined;
}

export function actionOf(name: string, input: Json): ToolAction | undefined {
  const values = asObject(input);
  if (SHELL_TOOLS.has(name)) {
    const command = commandOf(values.cmd ?? values.command);
    const cwd = asString(values.workdir ?? values.working_directory);
    return command ? { type: 'shell', command, cwd } : undefined;
  }
  if (name === 'apply_patch') {
    const files = filesOfPatch(asString(values.input ?? input) ?? '');
    return files.length > 0 ? { type: 'edit', files } : undefined;
  }
  if (name === 'exec' && typeof input === 'string')
    return { type: 'script', language: 'javascript', code: input };
  return name === 'view_image' && typeof values.path === 'string'
    ? { type: 'read', path: values.path }
    : undefined;
}
