import { parseJsonBytes } from '#core/io/json-file.ts';
import { rewriteJson } from '#core/io/json-spans.ts';
import { decodeText } from '#core/io/text.ts';
import type { KeptRecord } from '#core/library/contract/history.ts';
import { asObject, type JsonObject } from '#shared/json.ts';

/** The lines that `keep` gives back, spelled anew, so that a record can be nothing but the one line that it saw. */
export function filterLines(
  records: KeptRecord[],
  keep: (line: JsonObject) => JsonObject | null,
): KeptRecord[] {
  return records.flatMap((record) => {
    const line = keep(asObject(parseJsonBytes(record.bytes)));
    return line ? { ...record, bytes: Buffer.from(JSON.stringify(line)) } : [];
  });
}

/** The lines of a fork. One that is not edited is never held, and one that is keeps its spelling around the edit. */
export class EditedLines {
  readonly #edited = new Map<KeptRecord, string>();

  read(record: KeptRecord): JsonObject {
    return asObject(parseJsonBytes(this.bytesOf(record)));
  }

  change(record: KeptRecord, change: (line: JsonObject) => void): void {
    const line = this.read(record);
    change(line);
    this.#edited.set(record, rewriteJson(decodeText(this.bytesOf(record)), line));
  }

  bytesOf(record: KeptRecord): Uint8Array {
    const edited = this.#edited.get(record);
    return edited === undefined ? record.bytes : Buffer.from(edited);
  }
}
