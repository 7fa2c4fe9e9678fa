import { expectAccessible } from '#testing/components/accessibility.ts';
import { call, expect, page, test } from '#testing/components/fixtures.tsx';
import {
  addStore,
  approvalCard,
  button,
  chooseInPalette,
  dialog,
  goTo,
  sessionRows,
} from '#testing/components/screens.ts';
import { shell } from '#testing/shell-call.ts';
import { queryClient } from '../api/queries.ts';
import { showView } from '../navigation/navigation.ts';

const steps = page.getByRole('list', { name: 'First steps' }).css(':scope > li');
const [stores, hooks, snapshots, approval] = [0, 1, 2, 3].map((index) => steps.nth(index));
const welcome = page.getByRole('heading', { name: 'Welcome to Stepback' });
const entry = button('Get started', page.getByRole('navigation', { name: 'Main' }));

async function expectStates(...states: string[]) {
  await expect
    .poll(() => steps.elements().map((step) => step.querySelector('.status')?.textContent))
    .toEqual(states);
}

/** Claude Code has run in a project, in the home folder, and in a folder that has gone since. */
async function useClaudeCode(scene) {
  const [root, project] = [`${scene.home}/.claude`, `${scene.folder}/shop`];
  await scene.write(`${project}/a.js`, 'a');
  for (const [index, cwd] of [project, scene.home, `${scene.folder}/gone`].entries()) {
    const sessionId = `11111111-2222-4333-8444-55555555555${index}`;
    await (await scene.transcriptIn(root, { name: `${sessionId}.jsonl`, sessionId, cwd })).user('Hello');
  }
  return { root, project };
}

test('it leads from a found store to a first approval, and names each place before it changes it', async ({
  scene,
  show,
}) => {
  const { root, project } = await useClaudeCode(scene);
  await show();
  await expectStates('To do', 'To do', 'Nothing to do yet', 'To do');
  await expect.element(stores).toMatchTextContent(scene.library);
  await expectAccessible();

  await button(`Add ${root}`).click();
  await expect.element(stores).toMatchTextContent('Stepback reads 1 store, with 3 sessions.');
  await expectStates('Done', 'To do', 'To do', 'To do');

  await expect.element(hooks).toMatchTextContent(`Adds the hook to ${root}/settings.json`);
  await expect.element(hooks).not.toMatchTextContent('Codex');
  await button('Install the Claude Code hook…').click();
  await expect.element(dialog).toMatchTextContent('PermissionRequest');
  expect(await scene.glob('settings.json', root)).toEqual([]);
  await button('Install', dialog).click();
  await expect.element(hooks).toMatchTextContent('Claude Code asks in the inbox, through its hook.');

  await expect.element(snapshots).toMatchTextContent(`${scene.library}.snapshots`);
  expect(snapshots.getByRole('listitem').elements()).toHaveLength(1);
  await button(`Turn on for ${project}…`).click();
  await button('Turn on', dialog).click();
  await expectStates('Done', 'Done', 'Done', 'To do');
  expect(await call('snapshots.status', { folder: project })).toMatchObject({ on: true });

  const { outcome } = await scene.asking(shell('make'));
  await button('See 1 waiting request', approval).click();
  await button('Approve', approvalCard).click();
  expect((await outcome).decision).toEqual({ type: 'approve' });
  await entry.click();
  await expectStates('Done', 'Done', 'Done', 'Done');
  await expectAccessible();
});

test('with no agent on the machine it asks for no hook, and examples finish no step', async ({ show }) => {
  await show();
  await expectStates('To do', 'Nothing to do yet', 'Nothing to do yet', 'To do');
  await expect.element(hooks).toMatchTextContent('Only Claude Code and Codex use a hook');
  await expectAccessible();

  await button('Load examples').click();
  await expect.element(sessionRows.first()).toBeVisible();
  await call('demo.prepare', {});
  await entry.click();
  await expectStates('To do', 'Nothing to do yet', 'Nothing to do yet', 'To do');
});

test('it shows what was set up elsewhere, and what is only half done', async ({ scene, show }) => {
  const { root, project } = await useClaudeCode(scene);
  await scene.callAs('cli', 'stores.add', { paths: [root] });
  await scene.callAs('cli', 'snapshots.set', { folder: project, on: true });
  await show();
  for (const source of ['claude-code', 'codex']) {
    const { token } = await call('agents.planHook', { source, change: 'install' });
    await call('agents.changeHook', { source, change: 'install', token });
  }
  await expect.element(sessionRows.first()).toBeVisible();
  await entry.click();
  await expectStates('Done', 'Needs attention', 'Needs attention', 'To do');
  await expect.element(hooks).toMatchTextContent('Claude Code asks in the inbox');
  await expect.element(hooks).toMatchTextContent('Start Codex in a terminal once');
  await expectAccessible();

  await button(`Install the hook for ${project}…`).click();
  await button('Install', dialog).click();
  await expectStates('Done', 'Needs attention', 'Done', 'To do');
});

test('it offers no hook for a settings file that cannot be read, and says why', async ({ scene, show }) => {
  const { root } = await useClaudeCode(scene);
  await scene.write(`${root}/settings.json`, '{');
  await show();
  await expectStates('To do', 'Needs attention', 'Nothing to do yet', 'To do');
  await expect.element(hooks).toMatchTextContent('This is not valid JSON');
  await expect.element(hooks.getByRole('button', { name: 'Install' })).not.toBeInTheDocument();
});

test('after the settings have changed under its dialog, the hook is offered with the new change', async ({
  scene,
  show,
}) => {
  const { root } = await useClaudeCode(scene);
  await show();
  await button('Install the Claude Code hook…').click();
  await expect.element(dialog).toMatchTextContent('This creates');
  await scene.write(`${root}/settings.json`, '{ "model": "small" }');
  await button('Install', dialog).click();
  await expect.element(dialog).toMatchTextContent(/This changes only these lines.*Nothing was written/s);
  await button('Install', dialog).click();
  await expect.element(hooks).toMatchTextContent('Claude Code asks in the inbox');
  expect(JSON.parse(await scene.read(`${root}/settings.json`)).model).toBe('small');
});

test('a page without full access is told where snapshots can be turned on', async ({ scene, show }) => {
  const { root, project } = await useClaudeCode(scene);
  await scene.callAs('cli', 'stores.add', { paths: [root] });
  queryClient.setQueryData(['host.access', {}], { ...(await call('host.access', {})), caller: 'browser' });
  await show();
  showView('setup');
  await expect.element(button(`Turn on for ${project}…`)).toBeDisabled();
  await expect.element(snapshots).toMatchTextContent('stepback serve --full-access');
  await expect.element(button('Install the Claude Code hook…')).toBeEnabled();
  await expectAccessible();
});

test('once hidden it stays away, and the empty list, Settings and the palette open it', async ({
  scene,
  show,
}) => {
  await show();
  await button('Hide this guide').click();
  await expect.element(page.getByRole('heading', { name: 'Your library is empty' })).toBeVisible();
  await expect.element(entry).not.toBeInTheDocument();
  expect(JSON.parse(localStorage.guide).state).toEqual({ hidden: true });
  await expectAccessible();

  await button('Open the guide').click();
  await expect.element(welcome).toBeVisible();
  await addStore(await scene.copyFixture('ares/checkpoints'));
  await chooseInPalette('get started', /Get started/);
  await expectStates('Done', 'Nothing to do yet', 'Nothing to do yet', 'To do');
  await goTo('Settings');
  await button('Open the guide').click();
  await expect.element(welcome).toBeVisible();
});
