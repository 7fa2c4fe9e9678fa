import { test } from '#testing/components/fixtures.tsx';
import { expectTexts, messages } from '#testing/components/screens.ts';
import { Toaster } from './Toaster.tsx';
import { showError, showToast } from './toasts.ts';

test('only good news makes room for newer messages', async ({ show }) => {
  await show(<Toaster />);
  for (let count = 0; count < 2; count++) showError(new Error('Failed'));
  for (const text of ['1', '2', '3', '4']) showToast({ tone: 'success', text });
  await expectTexts(messages.css('.toast'), ['Failed', '2', '3', '4']);
});
