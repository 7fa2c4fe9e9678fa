import { expect, test } from './claude.ts';

test('Claude Code, set up by the line in Settings, searches and reads a past run', async ({
  claude,
  model,
  cli,
  run,
  app,
}) => {
  model.script = () => [{ text: 'The flaky build needed a longer time-out.' }];
  await claude.ask('Fix the flaky build');
  await cli('add', claude.root);
  await app.call('launcher.write');
  const [{ code }] = (await app.call('launcher.get')).addMcp;
  await run('sh', ['-c', code], { cwd: claude.project, env: claude.env });

  model.script = ({ turns }) => {
    const [, result] = /^result: (.*)/s.exec(turns.at(-1)) ?? [];
    if (!result) return [{ tool: 'mcp__stepback__search', input: { text: 'time-out' } }];
    // The open window may already have read this very search.
    const hit = JSON.parse(result).hits?.find(({ snippet }) => snippet.includes('flaky'));
    return hit
      ? [{ tool: 'mcp__stepback__read_transcript', input: { id: hit.checkpointId } }]
      : [{ text: 'Found.' }];
  };
  await claude.ask('How did we fix this?', '--allowedTools', 'mcp__stepback');
  expect(model.requests.at(-1).turns.at(-1)).toMatch(/quoted history.*Fix the flaky build.*longer time-out/);
});
