import { BIN, pendingSoon } from '../support/cli.ts';
import { expect } from '../support/fixtures.ts';
import { DELETE, EMAIL, promptFor } from './driver.ts';
import type { Test } from './stepback.ts';

/** The helper that waits for each answer and then continues the thread. */
export function helperTests(test: Test): void {
  const through = (scratch, timeout?) => ({
    command: [process.execPath, BIN, `--library=${scratch.library}`],
    timeout,
  });

  test('a decision is all it takes, at each interrupt', async ({ graph, scratch, cli }) => {
    const done = graph('agent').invoke({ prompt: promptFor([EMAIL], [DELETE]), helper: through(scratch) });
    await cli('approve', (await pendingSoon(cli))[0].id);
    await cli('reject', (await pendingSoon(cli))[0].id, '--reason', 'Keep it');
    expect(await done).toMatchObject({ ran: [EMAIL], asks: [], error: null });
  });

  test('a timeout runs nothing, and a later start picks the answer up', async ({ graph, scratch, cli }) => {
    const late = await graph('agent').invoke({ prompt: promptFor([EMAIL]), helper: through(scratch, 0.1) });
    expect(late).toMatchObject({ ran: [], error: expect.stringContaining('The time is up') });
    await cli('approve', (await cli('pending'))[0].id);
    expect(await graph('agent').invoke({ helper: through(scratch) })).toMatchObject({
      ran: [EMAIL],
      error: null,
    });
  });
}
