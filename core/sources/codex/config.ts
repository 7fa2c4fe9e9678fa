import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { onFile } from '#core/io/file-errors.ts';
import { decodeText } from '#core/io/text.ts';
import { asObject, type JsonObject } from '#shared/json.ts';

/** The user's settings in a Codex root. */
export function readConfig(root: string): JsonObject {
  const path = join(root, 'config.toml');
  if (!existsSync(path)) return {};
  return asObject(
    onFile(path, () => parseToml(decodeText(readFileSync(path)), { integersAsBigInt: 'asNeeded' })),
  );
}
