import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { placeWindow, readWindowState } from './window-state.ts';

const box = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });
const PRIMARY = box(0, 30, 1920, 1050);
const LEFT = box(-1280, 0, 1280, 720);

test.each([
  ['a first window is centred', null, box(280, 125, 1360, 860)],
  ['one on a second display stays', box(-1200, 20, 1100, 650), box(-1200, 20, 1100, 650)],
  ['one that hangs over an edge is pulled in', box(1800, 0, 1100, 650), box(820, 30, 1100, 650)],
  ['one that is too large is shrunk', box(-1280, 0, 1400, 900), LEFT],
  ['one whose display is gone is centred', box(4000, 0, 1100, 650), box(410, 230, 1100, 650)],
  ['one that is too small is grown', box(10, 40, 5, 5), box(10, 40, 1024, 640)],
])('%s', (_name, saved, placed) => {
  expect(placeWindow(saved, PRIMARY, [PRIMARY, LEFT])).toEqual(placed);
});

test('on a display below the minimum size, the title bar stays in reach', () => {
  const small = box(0, 0, 800, 600);
  expect(placeWindow(null, small, [small])).toEqual(box(0, 0, 1024, 640));
});

test.each(['', '{"bounds":', '{"bounds":{"x":"a"}}'])('the state %j is taken for none', (text) => {
  const path = join(scratchFolder(), 'window.json');
  writeFileSync(path, text);
  expect(readWindowState(path)).toEqual({ bounds: null, maximized: false, theme: 'system' });
});
