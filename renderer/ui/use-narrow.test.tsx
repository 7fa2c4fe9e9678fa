import { useReducer } from 'react';
import { flushSync } from 'react-dom';
import { onTestFinished } from 'vitest';
import { expect, page, test } from '#testing/components/fixtures.tsx';
import { useNarrow } from './use-narrow.ts';

test('a change of width reaches everyone, even if one component is drawn in the middle of it', async ({
  show,
}) => {
  let redraw;
  function Busy() {
    [, redraw] = useReducer((count) => count + 1, 0);
    return String(useNarrow());
  }
  const Calm = () => <output>{useNarrow() ? 'narrow' : 'wide'}</output>;
  await show(
    <>
      <Busy />
      <Calm />
    </>,
  );
  // The test's page is a frame, whose width can be changed with no pause after it.
  onTestFinished(() => frameElement.style.removeProperty('width'));
  frameElement.style.width = '390px';
  flushSync(redraw);
  await expect.element(page.getByRole('status')).toHaveTextContent('narrow');
});
