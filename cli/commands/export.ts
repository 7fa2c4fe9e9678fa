import type { Engine } from '#core/host/engine.ts';
import { plural } from '#shared/format.ts';
import { BEST_EFFORT, type SecretsFound } from '#shared/model/exchange.ts';
import type { ExportFormat } from '#shared/model/export-formats.ts';
import { printChunks, printNote } from '../output.ts';
import type { Report } from '../run.ts';
import { inline } from '../text/layout.ts';

function secretNotes({ count, examples }: SecretsFound, redact: boolean): string[] {
  const kinds = [...new Set(examples.map(({ kind }) => kind))].join(', ');
  const found = `${plural(count, 'likely secret')}${kinds && ` (${kinds})`}`;
  if (!redact) return count > 0 ? [`Warning: this export holds ${found}. Use --redact to mask secrets.`] : [];
  return [
    `${count > 0 ? `Found and masked ${found}.` : 'Found no likely secret.'} ${BEST_EFFORT}`,
    ...examples
      .filter(({ inId }) => inId)
      .map(({ kind, excerpt }) => inline(`Warning: one stays in a native id (${kind}): ${excerpt}`)),
  ];
}

export async function exportTo(
  engine: Engine,
  id: string[],
  { format, output, redact = false }: { format: ExportFormat; output?: string; redact?: boolean },
): Promise<Report | null> {
  if (output === undefined || output === '-') {
    const stream = await engine.exportChunks(id, format, { redact });
    await printChunks(stream);
    for (const note of secretNotes(stream.secrets(), redact)) printNote(note);
    return null;
  }
  const written = await engine.call('exports.write', { id, format, redact, path: output });
  return {
    json: written,
    text: () => `Wrote ${plural(written.bytes, 'byte')} to ${written.path}`,
    notes: secretNotes(written.secrets, redact),
  };
}
