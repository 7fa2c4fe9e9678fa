import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { readSecret, writeSecret } from './secrets.ts';

test('writes at the same time lose no secret, and bring back none that was forgotten', async () => {
  const path = join(scratchFolder(), 'library.sqlite');
  await writeSecret(path, 'old', 'token');
  await Promise.all([
    writeSecret(path, 'old', null),
    writeSecret(path, 'a', '1'),
    writeSecret(path, 'b', '2'),
  ]);
  expect(['old', 'a', 'b'].map((id) => readSecret(path, id))).toEqual([null, '1', '2']);
});
