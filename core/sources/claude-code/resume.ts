import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { realPath } from '#core/io/real-path.ts';
import { shellSnippet } from '#core/io/shell.ts';
import type { History } from '#core/library/contract/history.ts';
import { asObject, asString } from '#shared/json.ts';
import type { Guidance } from '#shared/model/field.ts';
import { layoutOf, roleOf, type Role } from './layout.ts';

export interface Home {
  slug: string;
  /** The folder of the session's project. */
  folder: string;
  path: string;
  role: Role;
}

/** Where the session's transcript belongs in the store. Null for a lone file. */
export function homeOf(store: string, { address }: History): Home | null {
  const [slug, name] = [asString(asObject(address).slug), asString(asObject(address).name)];
  const folder = slug && layoutOf(store).folderOf(slug);
  const role = name && roleOf(name);
  return folder && role ? { slug, folder, path: join(folder, name), role } : null;
}

/** How to continue the transcript at `path`. Claude Code finds one by its id only under its own `projects/`. */
export function resumeGuidance(path: string, cwd: string | null): Guidance {
  const projects = dirname(dirname(path));
  const role = roleOf(basename(path));
  const listed = basename(projects) === 'projects' && role?.kind === 'transcript';
  const words = ['claude', '--resume', listed ? role.session : path];
  const root = dirname(projects);
  const usual = join(homedir(), '.claude');
  // The terminal may or may not have this process's variable, and the command must work either way.
  const isFound = [usual, process.env.CLAUDE_CONFIG_DIR || usual].every((each) => realPath(each) === root);
  const variables = listed && !isFound ? { CLAUDE_CONFIG_DIR: root } : undefined;
  const snippet = shellSnippet('In a terminal', { enter: cwd }, { run: words, variables });
  const warning =
    cwd && !existsSync(cwd)
      ? `The folder ${cwd} is not there. Run the command in the project's folder.`
      : undefined;
  return { text: 'Continue it in Claude Code.', warning, snippets: [snippet] };
}
