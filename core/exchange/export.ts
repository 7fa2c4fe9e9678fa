import { Library } from '#core/library/library.ts';
import { keptHistory, toKeptCheckpoint } from '#core/library/read/kept-history.ts';
import { requireSessionOrStep } from '#core/library/read/lookup.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { NativeExport, Source } from '#core/sources/source.ts';
import type { ExportFormat } from '#shared/api.ts';
import { bundleChunks } from './bundle.ts';
import { markdownChunks } from './markdown.ts';
import type { ExportTarget } from './selection.ts';

function exportOf(
  library: Library,
  sources: readonly Source[],
  target: ExportTarget,
  format: ExportFormat,
): NativeExport {
  if (format === 'bundle') return { extension: 'stepback.json', chunks: () => bundleChunks(library, target) };
  if (format === 'markdown') return { extension: 'md', chunks: () => markdownChunks(library, target) };
  const { session, checkpoint } = target;
  const source = sourceNamed(sources, session.source);
  return source.exportNative(keptHistory(library, session), checkpoint ? toKeptCheckpoint(checkpoint) : null);
}

/** Made of letters and digits only, whatever the title holds. */
export function exportFileName(
  library: Library,
  sources: readonly Source[],
  id: string,
  format: ExportFormat,
): string {
  const target = requireSessionOrStep(library, id);
  const { session, checkpoint } = target;
  const words = titleOf(session)
    .slice(0, 48)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [session.id];
  const step = checkpoint ? ['step', checkpoint.step ?? checkpoint.position] : [];
  return `${[...words, ...step].join('-')}.${exportOf(library, sources, target, format).extension}`;
}

/** On a connection of its own, which holds one snapshot however long the reader takes and the run goes on. */
export async function* exportChunks(
  libraryPath: string,
  sources: readonly Source[],
  id: string,
  format: ExportFormat,
): AsyncGenerator<string | Uint8Array> {
  const library = new Library(libraryPath);
  try {
    library.history.sqlite.exec('BEGIN');
    yield* exportOf(library, sources, requireSessionOrStep(library, id), format).chunks();
  } finally {
    library.close();
  }
}
