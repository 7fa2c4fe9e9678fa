// A long session's Context and Changes come from stored marks, which must always say what its steps say.
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ContentStore } from '#core/library/content/content-store.ts';
import { Library } from '#core/library/library.ts';
import { readConversation } from '#core/library/read/conversation.ts';
import { CONTEXT_BLOCK_STEPS } from '#core/library/read/item-marks.ts';
import { requireStep } from '#core/library/read/lookup.ts';
import { estimateTokens } from '#shared/item-text.ts';
import { allRows } from '#testing/library-contents.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';

const STEPS = 2100;
const ref = { nativeId: 'run' };
const holding = (...items) => ({ parts: [{ key: 'a', items }] });

function usualStep(index) {
  const callId = `call${index >> 1}`;
  return index % 2 === 0
    ? holding(say(`Step ${index}`, { key: `m${index}` }), {
        kind: 'tool-call',
        callId,
        name: `tool${index}`,
        arguments: {},
        key: `m${index}`,
      })
    : holding({ kind: 'tool-result', callId, outcome: 'ok', text: 'x'.repeat(index) });
}

test('the context of a long session is that of its steps, after every kind of change', async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  const library = new Library(libraryPath);
  onTestFinished(() => library.close());
  await feed({ ref, checkpoints: line(STEPS, usualStep) });

  let end = STEPS;
  const change = (step, update) => feed({ ref, checkpoints: [{ nativeId: `c${step}`, ...update }] });
  const changes = {
    append: (_, count) =>
      feed({ ref, checkpoints: line((end += 1 + (count % 300)), usualStep).slice(STEPS) }),
    rewrite: (step, length) => change(step, holding(say('y'.repeat(length)))),
    restate: (step, other) => change(step, holding(say(`Again ${step}`, { key: `m${other & ~1}` }))),
    empty: (step) => change(step, { parts: [], dropOtherParts: true }),
    insert: (step, name) =>
      feed({
        ref,
        checkpoints: [
          { nativeId: `x${name}`, parent: `c${step}`, order: step + 0.5, ...holding(say('Aside')) },
        ],
      }),
    skip: (step) => change(step + 9, { parent: `c${step}` }),
    compact: (step, other) => change(step >> 2, { body: { context: [`m${(other >> 3) & ~1}`, 'm0'] } }),
  };
  const kinds = Object.values(changes);
  const numbers = await fc.sample(fc.tuple(fc.nat(STEPS - 10), fc.nat(STEPS - 10)), {
    seed: 3,
    numRuns: 2 * kinds.length,
  });
  for (const [index, [step, number]] of numbers.entries()) {
    await kinds[index % kinds.length](step, number);
    const id = `c${end - 1}`;
    const items = readConversation(library, requireStep(library, id));
    expect(JSON.stringify(await allRows(engine, 'checkpoints.context', { id }))).toBe(JSON.stringify(items));
    expect(await engine.call('context.summary', { id })).toMatchObject({
      items: items.length,
      estimatedTokens: items.reduce((sum, item) => sum + estimateTokens(item), 0),
    });
  }
  expect(library.history.count('SELECT count(marks) FROM context_blocks')).toBeGreaterThan(2);
  await engine.call('sessions.delete', { ids: ['run'] });
  expect(library.history.count('SELECT count(*) FROM context_blocks')).toBe(0);
});

test('the first pages of Context and Changes read the last steps, and only what they show of the rest', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed({ ref, checkpoints: line(STEPS, usualStep) });
  await feed({
    ref,
    checkpoints: [
      { nativeId: 'c7', ...holding({ ...usualStep(7).parts[0].items[0], text: 'x'.repeat(40_000) }) },
    ],
  });
  const reads = vi.spyOn(ContentStore.prototype, 'get');
  onTestFinished(() => reads.mockRestore());

  expect(await engine.call('context.summary', { id: 'run' })).toMatchObject({ items: STEPS * 1.5 });
  const { rows } = await engine.call('context.items', { id: 'run', limit: 20 });
  expect(rows[0]).toMatchObject({ step: 7, estimatedTokens: 10_000, item: { name: 'tool6' } });
  expect((await engine.call('changes.get', { to: 'run' })).counts).toEqual({
    added: 1,
    removed: 0,
    replaced: 0,
    unchanged: STEPS * 1.5 - 1,
  });
  expect(reads.mock.calls.length).toBeLessThan(CONTEXT_BLOCK_STEPS);
});
