import { expect } from '../support/fixtures.ts';
import { EMAIL, LOOKUP, promptFor } from './driver.ts';
import { rowsOf, type Release, type Test } from './stepback.ts';

const replace = (path, value) => ({ op: 'replace', path, value });

/** What the real library finds in a fork that was edited. */
export function editTests(test: Test, { python = false }: Release = {}): void {
  for (const name of ['agent', 'subgraph', 'delta']) {
    test(`${name}: an edited result reaches a fork of a waiting run`, async ({ graph, stepback, store }) => {
      const agent = graph(name);
      await agent.start([LOOKUP], [EMAIL]);
      const before = rowsOf(store);
      const thread = await stepback.fork((await stepback.session()).head, [
        replace('/results/0/text', 'Nada 日本'),
      ]);
      await (name === 'delta' ? stepback.answer('yes', thread) : stepback.approve(thread));
      expect(await agent.invoke({ thread })).toMatchObject({
        ran: [EMAIL],
        messages: [promptFor([LOOKUP], [EMAIL]), '', 'Nada 日本', '', 'send_email ok', 'Done.'],
      });
      expect(rowsOf(store)).toBe(before);
    });

    test(`${name}: the model acts on an edited prompt`, async ({ graph, stepback }) => {
      const agent = graph(name);
      await agent.start();
      const prompt = promptFor([LOOKUP]);
      // The step that only holds the input, and the one that has taken it in.
      for (const step of (await stepback.steps()).slice(0, 2)) {
        const thread = await stepback.fork(step, [replace('/message', prompt)]);
        expect(await agent.invoke({ thread })).toMatchObject({
          ran: [LOOKUP],
          messages: [prompt, '', 'lookup ok', 'Done.'],
        });
      }
    });
  }

  for (const [edit, question] of [
    [replace('/state/answers/0', 7777), 'Send the report. Pay 7777?'],
    [replace('/message', 'Buy a yacht.'), 'Buy a yacht. Pay 49?'],
  ]) {
    test(`a fork that edits ${edit.path} never offers its parent's question`, async ({ graph, stepback }) => {
      const agent = graph('quote');
      expect((await agent.start()).asks).toEqual(['Send the report. Pay 49?']);
      const { head } = await stepback.session();
      const { warnings } = await stepback.call('forks.plan', { checkpointId: head.id, edit: [edit] });
      expect(warnings).toEqual([expect.stringContaining('only when your program runs the fork')]);

      const thread = await stepback.fork(head, [edit]);
      expect(await stepback.pending(thread)).toEqual([]);
      expect((await agent.invoke({ thread })).asks).toEqual([question]);
      expect((await stepback.onlyPending(thread)).question).toBe(question);
      await stepback.answer('yes', thread);
      expect((await agent.invoke({ thread })).answers.at(-1)).toBe('yes');
    });
  }

  test("a deny rule that is newer than the parent's question decides the fork's", async ({
    graph,
    stepback,
  }) => {
    const agent = graph('agent');
    await agent.start([LOOKUP], [EMAIL]);
    const { head } = await stepback.session();
    await stepback.call('rules.save', {
      rule: { effect: 'deny', tool: EMAIL.name, scope: { type: 'everything' }, conditions: [] },
    });
    const thread = await stepback.fork(head, [replace('/results/0/text', 'Nada')]);
    expect([(await stepback.pending()).length, (await stepback.pending(thread)).length]).toEqual([1, 0]);
    expect((await agent.invoke({ thread })).ran).toEqual([]);
  });

  test('edited state keeps its classes, and a refused edit writes nothing', async ({ graph, stepback }) => {
    const agent = graph('typed');
    const { answers } = await agent.start();
    const step = (await stepback.steps()).find(({ next }) => next.includes('describe'));
    const describe = async (...edit) =>
      (await agent.invoke({ thread: await stepback.fork(step, edit) })).answers;

    expect(await describe(replace('/message', 'Other.'))).toEqual(answers);
    const edited = await describe(
      replace('/state/order/quantity', 7),
      replace('/state/order/due', '2031-02-03T04:05:06+00:00'),
      { op: 'add', path: '/state/tags/-', value: 'rush' },
    );
    expect(edited).toEqual(
      python
        ? [
            'Order',
            '7',
            '18446744073709551615',
            'datetime 2031-02-03',
            'datetime 2029-05-06',
            "set ['gift', 'rush']",
            'Decimal 9.90',
          ]
        : ['Map', '7', '2031-02-03T04:05:06+00:00', 'Set gift,rush', 'RegExp /a/g'],
    );

    const count = async () =>
      (await stepback.call('stores.sync', {}), await stepback.call('sessions.list', {})).total;
    const before = await count();
    await expect(describe(replace('/state/tags', ['a', 'a']))).rejects.toThrow(
      '/state/tags cannot be changed',
    );
    await expect(describe({ op: 'add', path: '/state/other', value: 1 })).rejects.toThrow('which channels');
    expect(await count()).toBe(before);
  });
}
