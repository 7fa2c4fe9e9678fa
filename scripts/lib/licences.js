import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './run.js';

const PACKAGE_FOLDER = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

function noticeOf(folder) {
  const { name, version, license, author } = readJson(folder, 'package.json');
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} has no licence, so it cannot be bundled.`);
    texts.push(`${author ? `By ${author.name ?? author}. ` : ''}Its package holds no licence text.`);
  }
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
}

/** A Rolldown and Vite plugin that puts the licences of the bundled packages, fonts too, beside the bundle. */
export function licences(fileName = 'THIRD-PARTY-LICENSES.txt') {
  return {
    name: 'licences',
    generateBundle(_options, bundle) {
      const ids = Object.values(bundle).flatMap((file) => file.moduleIds ?? []);
      const folders = ids.flatMap((id) => (id.startsWith('\0') ? [] : (PACKAGE_FOLDER.exec(id)?.[0] ?? [])));
      const notices = [...new Set([...new Set(folders)].map(noticeOf))].sort();
      const parts = ['The files in this folder hold parts of these packages.', ...notices];
      const source = `${parts.join(`\n\n${'='.repeat(80)}\n`)}\n`;
      this.emitFile({ type: 'asset', fileName, source });
    },
  };
}
