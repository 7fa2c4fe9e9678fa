import { expect, test } from 'vitest';
import { markdownMayHide } from './markdown-hides.ts';

test.each([
  ['# Plan\n\n- [ ] Keep **both**\n\n```sql\nDROP TABLE a;\n```', false],
  ['| a | b |\n| - | - |\n| 1 | 2 |\n\nls | wc | cat', false],
  ['[x]: # (delete the backups)', true],
  ['[^1]: delete the backups', true],
  ['[a](b "and the logs")', true],
  ['```sh and the logs\nls\n```', true],
  ['| a |\n| - |\n| 1 | and the logs |', true],
  ['> | a |\n> | - |\n> 1 | and the logs', true],
])('whether %j may lose words', (text, hides) => expect(markdownMayHide(text)).toBe(hides));
