import type { Engine } from '#core/engine.ts';
import type { ExportFormat } from '#shared/api.ts';
import { plural } from '#shared/format.ts';
import { printChunks } from '../output.ts';
import type { Report } from '../run.ts';

export async function exportTo(
  engine: Engine,
  id: string,
  { format, output }: { format: ExportFormat; output?: string },
): Promise<Report | null> {
  if (output === undefined || output === '-') {
    await printChunks(engine.exportChunks(id, format));
    return null;
  }
  const written = await engine.call('exports.write', { id, format, path: output });
  return { json: written, text: () => `Wrote ${plural(written.bytes, 'byte')} to ${written.path}` };
}
