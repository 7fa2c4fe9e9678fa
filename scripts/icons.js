// Draws the PNGs in assets/ from renderer/icon.svg. Needs `resvg` and the DejaVu Sans font.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../bin/newer-node.js';

const icon = readFileSync(join(ROOT, 'renderer', 'icon.svg'), 'utf8');

function draw(name, svg, size) {
  const args = ['--resources-dir', ROOT, '-w', String(size), '-', join(ROOT, 'assets', `${name}.png`)];
  execFileSync('resvg', args, { input: svg });
}

function numbered(text) {
  const size = text.length > 1 ? 19 : 25;
  const font = `font-family="DejaVu Sans" font-weight="bold" font-size="${size}" text-anchor="middle"`;
  return icon.replace(
    /<path.*\/>/,
    `<text x="16" y="${16 + size * 0.36}" fill="#fff" ${font}>${text}</text>`,
  );
}

draw('icon', icon, 512);
draw('tray', icon, 64);
for (let count = 1; count <= 9; count++) draw(`tray-${count}`, numbered(String(count)), 64);
draw('tray-more', numbered('9+'), 64);

// macOS colours a "Template" image to suit its menu bar.
const template = icon
  .replace(/<rect.*?\/>/, '')
  .replaceAll('#fff', '#000')
  .replace('0 0 32 32', '4 4 24 24');
draw('trayTemplate', template, 16);
draw('trayTemplate@2x', template, 32);
