import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { turnOn } from '#core/features/snapshots/switch.ts';
import { Library } from '#core/library/library.ts';
import { scratchEngine } from './engine.ts';
import { scratchFolder } from './scratch.ts';
import { scratchLibrary } from './scratch-library.ts';
import { commitAll, playClaude, writeFiles, type Stage } from './snapshots.ts';

/** A project with these files and snapshots on, an engine, and a Claude Code session to play in it. */
export async function snapshotScene(
  files: Record<string, string | Uint8Array>,
  { git = true, on = true } = {},
) {
  const scratch = scratchFolder();
  const [folder, claudeHome] = [join(scratch, 'app'), join(scratch, '.claude')];
  const libraryPath = scratchLibrary(scratch);
  mkdirSync(folder);
  writeFiles(folder, files);
  const head = git ? commitAll(folder) : null;
  const engine = scratchEngine({ libraryPath });
  const library = new Library(libraryPath);
  onTestFinished(() => library.close());
  if (on) await turnOn(library, folder);
  const play = (stage: Partial<Stage> = {}) => playClaude({ libraryPath, claudeHome, folder, ...stage });
  /** Reads what has been played into the library. */
  const sync = () => engine.call('stores.add', { paths: [claudeHome] });
  return { scratch, folder, head, claudeHome, engine, library, claude: play(), play, sync };
}
