import { DELETE, EMAIL, LOOKUP, type test as driver } from './driver.ts';
import type { Release } from './stepback.ts';
import { expect } from '../support/fixtures.ts';
import {
  addStore,
  answer,
  approvalCard,
  approve,
  button,
  callOf,
  editAndApprove,
  expectState,
  forkSelectedStep,
  goTo,
  inboxItems,
  openApproval,
  openSession,
  reject,
  steps,
  withdraw,
} from '../support/screens.ts';

async function arrives(window, text: string | RegExp) {
  await expect(inboxItems(window, 'pending').filter({ hasText: text })).toHaveCount(1);
  return openApproval(window, text);
}

/** What the real library does after a click in the window. */
export function windowTests(base: typeof driver, { python = false }: Release = {}): void {
  // The window is on an empty inbox before the agent pauses, and nothing ever refreshes it.
  const test = base.extend({
    window: async ({ app: { window }, graph, store }, provide) => {
      await graph('agent').invoke({ thread: 'earlier', prompt: 'Say hello.' });
      await addStore(window, store);
      await goTo(window, 'Inbox');
      await expect(inboxItems(window)).toHaveCount(0);
      await provide(window);
    },
  });

  for (const name of ['agent', 'subgraph']) {
    test(`${name}: a click approves a call, which then runs exactly once`, async ({ window, graph }) => {
      const agent = graph(name);
      expect((await agent.start([EMAIL])).ran).toEqual([]);
      const card = await arrives(window, 'send_email');
      await expect(card).toContainText('dana@example.com');
      await approve(card);
      await expectState(card, 'delivered');
      await expect(card).toContainText('Your answer is saved. The agent has not yet continued.');
      await expect(card).toContainText("overrides your program's own");
      await expect(card).toContainText('graph.invoke(null, { configurable: { thread_id: "main" } })');

      expect(await agent.invoke()).toMatchObject({ ran: [EMAIL], asks: [] });
      await expectState(card, 'applied');
      await expect(button(card, 'Withdraw')).toBeHidden();
      expect((await agent.invoke()).ran).toEqual([]);
    });
  }

  test('an edit reaches the tool with its types', async ({ window, graph }) => {
    const agent = graph('agent');
    await agent.start([EMAIL]);
    const card = await arrives(window, 'send_email');
    const args = { to: '42', copies: 3 };
    await editAndApprove(card, args);
    await expectState(card, 'delivered');
    expect((await agent.invoke()).ran).toEqual([{ ...EMAIL, args }]);
    await expectState(card, 'applied');
  });

  test('a rejection runs nothing, and the model reads its reason', async ({ window, graph }) => {
    const agent = graph('agent');
    await agent.start([DELETE]);
    const card = await arrives(window, 'delete_file');
    await expect(button(card, 'Edit…')).toBeHidden();
    await reject(card, 'Keep the draft.');
    await expectState(card, 'delivered');
    const { ran, messages } = await agent.invoke();
    expect(ran).toEqual([]);
    expect(messages.at(-2)).toContain('Keep the draft.');
    await expectState(card, 'applied');
  });

  test('parallel calls in one interrupt are decided one by one', async ({ window, graph }) => {
    const agent = graph('agent');
    await agent.start([EMAIL, LOOKUP, DELETE]);
    const card = await arrives(window, 'send_email');
    await approve(callOf(card, 1));
    await expect(button(callOf(card, 1), 'Approve')).toBeHidden();
    expect((await agent.invoke()).ran).toEqual([]);
    await reject(callOf(card, 2));
    await expectState(card, 'delivered');
    expect(new Set((await agent.invoke()).ran)).toEqual(new Set([EMAIL, LOOKUP]));
    await expectState(card, 'applied');
  });

  if (!python)
    test('parallel calls with an interrupt each run as they are approved', async ({ window, graph }) => {
      const agent = graph('per-call');
      await agent.start([EMAIL, DELETE]);
      await expect(inboxItems(window, 'pending')).toHaveCount(2);
      for (const call of [DELETE, EMAIL]) {
        const card = await arrives(window, new RegExp(`^${call.name}`));
        await approve(card);
        await expectState(card, 'delivered');
        expect((await agent.invoke()).ran).toEqual([call]);
        await expectState(card, 'applied');
      }
    });

  test('free-form interrupts take text and JSON', async ({ window, graph }) => {
    const agent = graph('questions');
    await agent.start();
    const card = await arrives(window, 'Which colour?');
    await answer(card, 'red');
    await expectState(card, 'delivered');
    expect((await agent.invoke()).asks).toEqual(['Which size?']);
    await expectState(card, 'applied');

    await answer(await arrives(window, 'Which size?'), { size: 9 });
    await expectState(card, 'delivered');
    expect((await agent.invoke()).answers).toEqual(['red', { size: 9 }]);
    await expectState(card, 'applied');
  });

  test('an answer that could reach another call is sent only on the word of the person', async ({
    window,
    graph,
    cli,
  }) => {
    const agent = graph('tools-in-turn');
    await agent.start([EMAIL, DELETE]);
    const card = await arrives(window, 'send_email');
    await expect(card).toContainText('This answer could reach another call.');
    await card.getByLabel('Your answer').fill('no');
    await expect(button(card, 'Send as text')).toBeDisabled();
    // Scrolled later, the button would slide under the pointer, where it takes no click.
    await button(card, 'Send as text').scrollIntoViewIfNeeded();
    await card.getByLabel('always asks in the same order').check();
    await button(card, 'Send as text').click();
    await expectState(card, 'delivered');
    expect((await agent.invoke()).ran).toEqual([]);

    await arrives(window, /^delete_file/);
    const [{ id }] = await cli('pending');
    for (const refused of [
      ['approve', id],
      ['answer', id, '--value', '"yes"'],
    ])
      expect(await cli.run(refused)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('Nothing was sent'),
      });
    await cli('answer', id, '--value', '"yes"', '--fixed-order');
    expect((await agent.invoke()).ran).toEqual([DELETE]);
  });

  test('a withdrawn approval does not run the tool, and can be decided anew', async ({
    window,
    graph,
    cli,
  }) => {
    const agent = graph('agent');
    await agent.start([EMAIL]);
    const card = await arrives(window, 'send_email');
    await approve(card);
    await expectState(card, 'delivered');
    await withdraw(card);
    await expectState(card, 'pending');
    expect((await cli.run(['audit'])).stdout).toMatch(/withdrawn +you, in the window/);
    expect(await agent.invoke()).toMatchObject({ ran: [], asks: [{}] });

    await reject(card);
    await expectState(card, 'delivered');
    expect(await agent.invoke()).toMatchObject({ ran: [], asks: [] });
    await expectState(card, 'applied');
  });

  test('a fork from before an approved call asks again, in the inbox', async ({ window, graph }) => {
    const agent = graph('agent');
    await agent.start([EMAIL]);
    await approve(await arrives(window, 'send_email'));
    await expectState(approvalCard(window), 'delivered');
    await agent.invoke();
    await expectState(approvalCard(window), 'applied');

    await openSession(window, 'Send the report.');
    await steps(window).filter({ hasText: 'Send the report.' }).click();
    const dialog = await forkSelectedStep(window);
    const [thread] = /main-fork-[\da-f]{6}/.exec(await dialog.innerText());
    await button(dialog, 'Open fork').click();
    expect(await agent.invoke({ thread })).toMatchObject({ ran: [], asks: [{}] });
    const card = await openApproval(window, 'send_email');
    await approve(card);
    await expectState(card, 'delivered');
    expect((await agent.invoke({ thread })).ran).toEqual([EMAIL]);
    await expectState(card, 'applied');
  });
}
