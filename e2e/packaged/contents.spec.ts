import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listPackage } from '@electron/asar';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect } from '../support/fixtures.ts';
import { resourcesOf, test } from './desktop.ts';

const FUSES = {
  RunAsNode: 'ENABLE',
  EnableCookieEncryption: 'DISABLE',
  EnableNodeOptionsEnvironmentVariable: 'DISABLE',
  EnableNodeCliInspectArguments: 'DISABLE',
  EnableEmbeddedAsarIntegrityValidation: 'ENABLE',
  OnlyLoadAppFromAsar: 'ENABLE',
  LoadBrowserProcessSpecificV8Snapshot: 'DISABLE',
  GrantFileProtocolExtraPrivileges: 'DISABLE',
  WasmTrapHandlers: 'ENABLE',
};

const SQLITE = 'node_modules/better-sqlite3';
const NEEDED = [
  /^(package\.json|LICENSE)$/,
  /^assets\/[^/]+\.png$/,
  /^bin\/[^/]+\.js$/,
  /^dist\/(cli|electron|renderer)\/.+\.(c?js|html|css|svg|woff2|txt|md)$/,
  new RegExp(`^${SQLITE}/(package\\.json|LICENSE|lib/.+\\.js)$`),
];

test('every fuse is as we want it', async ({ executable }) => {
  const wire = await getCurrentFuseWire(executable);
  const named = Object.keys(FuseV1Options).filter((key) => Number.isNaN(Number(key)));
  expect(Object.fromEntries(named.map((name) => [name, FuseState[wire[FuseV1Options[name]]]]))).toEqual(
    FUSES,
  );
});

test('the archive has its icons, and nothing that is not needed at run time', ({ executable }) => {
  const resources = resourcesOf(executable);
  const paths = listPackage(join(resources, 'app.asar')).map((path) => path.slice(1).replaceAll('\\', '/'));
  const files = paths.filter((path) => !paths.some((other) => other.startsWith(`${path}/`)));
  expect(files).toEqual(expect.arrayContaining(['assets/icon.png', 'assets/tray.png']));
  expect(files.filter((file) => !NEEDED.some((pattern) => pattern.test(file)))).toEqual([
    `${SQLITE}/prebuilds/${process.platform}-${process.arch}.node`,
  ]);
  expect(readdirSync(resources).filter((name) => name.endsWith('.asar'))).toEqual(['app.asar']);
});
