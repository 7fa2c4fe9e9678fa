import { join } from 'node:path';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import { button, fact, goTo } from './support/screens.ts';

test('usage is priced, narrowed and followed to a session', async ({ launch, scratch, cli }) => {
  const root = join(scratch.folder, 'claude');
  const usage = { input_tokens: 20_000, cache_read_input_tokens: 80_000, output_tokens: 100_000 };
  for (const [day, model] of ['claude-sonnet-4-5', 'house-model'].entries()) {
    const sessionId = `11111111-2222-4333-8444-55555555555${day}`;
    const timestamp = new Date(2026, 2, 4 + day, 12).toISOString();
    const run = transcriptIn(root, { name: `${sessionId}.jsonl`, sessionId, timestamp });
    run.user(`Ask ${model}`, { uuid: `prompt-${day}` });
    const message = { id: model, role: 'assistant', model, content: [{ type: 'text', text: 'Done' }], usage };
    run.line('assistant', { message, uuid: `answer-${day}`, parentUuid: `prompt-${day}` });
  }
  await cli('add', root);
  const app = await launch();
  const { window } = app;
  await app.call('examples.load');
  await goTo(window, 'Usage');
  const report = window.getByRole('region', { name: 'Usage report' });
  const cost = fact(report, 'Estimated cost');

  await expect(cost).toHaveText('$1.58+');
  await expect(fact(report, 'Cache hit rate')).toHaveText('80%');
  await expect(window.getByRole('list', { name: 'Costliest sessions' }).getByRole('button')).toHaveText([
    /Ask claude.*\$1.58/,
    /Ask house.*unpriced/,
  ]);
  await report.locator('[data-day="2026-03-05"]').click();
  await expect(window.getByRole('list', { name: 'Sessions: 2026-03-05' })).toContainText('Ask house-model');
  await expectAccessible(window);

  await button(window, '1 response unpriced').click();
  await button(window, 'Set the price of house-model').click();
  const form = window.getByRole('form', { name: 'Price of house-model' });
  await form.getByLabel('Input').fill('10');
  await form.getByLabel('Output').fill('20');
  await expectAccessible(window);
  await button(form, 'Save').click();
  await expect(form).toBeHidden();
  await button(window, 'Close').click();
  await expect(cost).toHaveText('$4.58');

  await window.getByRole('radio', { name: 'Examples' }).click();
  await expect(window.getByRole('list', { name: 'Costliest sessions' })).not.toContainText('Ask ');
  await window.getByRole('radio', { name: 'Your runs' }).click();
  await window.getByLabel('Dates').selectOption('custom');
  await window.getByLabel('First day').fill('2026-03-05');
  await expect(cost).toHaveText('$3.00');

  await window.getByRole('radio', { name: 'Model' }).click();
  await button(window, 'house-model').click();
  await window.getByRole('list', { name: 'Sessions: house-model' }).getByRole('button').click();
  await expect(window.getByRole('heading', { level: 1 })).toHaveText('Ask house-model');
  await window.goBack();
  await expect(button(window, 'house-model')).toHaveAttribute('aria-expanded', 'true');
});
