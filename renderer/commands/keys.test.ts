import { expect, test } from 'vitest';
import { COMMANDS } from './catalog.ts';
import { keyCaps, nameOfPress } from './keys.ts';

test.each([
  [{ key: 'k', ctrlKey: true }, false, 'Mod+k'],
  [{ key: 'k', metaKey: true }, true, 'Mod+k'],
  [{ key: 'k', ctrlKey: true }, true, ''],
  [{ key: 'O', ctrlKey: true, shiftKey: true }, false, 'Mod+Shift+o'],
  [{ key: 'T', shiftKey: true }, false, 'T'],
  [{ key: 'T' }, false, 't'], // Caps Lock.
  [{ key: '?', shiftKey: true }, false, '?'],
  [{ key: '[', ctrlKey: true, altKey: true }, false, '['],
  [{ key: 'Н', code: 'KeyY', ctrlKey: true, shiftKey: true }, false, 'Mod+Shift+y'], // Russian.
  [{ key: 'Z', code: 'KeyY', ctrlKey: true, shiftKey: true }, false, 'Mod+Shift+z'], // German.
  [{ key: '¥', code: 'KeyY', ctrlKey: true, altKey: true, shiftKey: true }, false, '¥'], // AltGr.
  [{ key: 'Y', code: 'KeyY', ctrlKey: true, altKey: true, shiftKey: true }, false, 'Mod+Alt+Shift+y'],
  [{ key: 'ArrowLeft', altKey: true }, false, 'Alt+ArrowLeft'],
])('%o, on macOS %s, is %j', (press, isMac, expected) => {
  expect(nameOfPress(press, isMac)).toBe(expected);
});

test('keys are printed as the platform has them', () => {
  expect([keyCaps('Mod+k', true), keyCaps('Mod+k', false), keyCaps('T', false)]).toEqual([
    ['⌘', 'K'],
    ['Ctrl', 'K'],
    ['Shift', 'T'],
  ]);
});

test.each(['Session Tabs', 'Comparison'])('no key has two meanings in %s', (groups) => {
  const keys = COMMANDS.filter(({ group }) => `${groups} Everywhere`.includes(group)).flatMap(
    (command) => command.keys ?? [],
  );
  expect(keys).toEqual([...new Set(keys)]);
});
