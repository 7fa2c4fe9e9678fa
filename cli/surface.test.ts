import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { METHODS } from '#shared/api.ts';
import { AS_RELEASED } from '#shared/api/method.ts';
import { RELEASES } from '#testing/compatibility.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { breaksBetween, surfaceText, type Surface } from '#testing/surface/compare.ts';
import manifest from '../package.json' with { type: 'json' };

const recorded = (version: string): Surface =>
  JSON.parse(readFileSync(join(RELEASES, version, 'surface.json'), 'utf8'));

// If this fails, so would someone's program. Add beside what was released, and leave its record as it is.
test('the public surface has only grown since each release', () => {
  const current = JSON.parse(surfaceText());
  for (const version of readdirSync(RELEASES)) expect(breaksBetween(recorded(version), current)).toEqual([]);
});

test('a plain serve reaches beyond the library only as it did in 0.1.0', () => {
  const farReaching = Object.entries(METHODS).filter(
    ([, { effect, callers }]) =>
      callers === AS_RELEASED ||
      (callers.includes('browser') && !['reads', 'writes', 'decides'].includes(effect)),
  );
  expect(farReaching.length).toBeGreaterThan(0);
  expect(recorded('0.1.0').names).toEqual(
    expect.arrayContaining(farReaching.map(([name]) => `served ${name}`)),
  );
});

test('a release is recorded once, and never again', () => {
  const releases = scratchFolder();
  const script = join(import.meta.dirname, '..', 'testing', 'record-release.ts');
  const record = () => spawnSync(process.execPath, [script, releases], { encoding: 'utf8' });
  const folder = join(releases, manifest.version);
  const files = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);

  expect(record()).toMatchObject({ status: 0 });
  const first = files();
  expect(first.map(([name]) => name)).toEqual(readdirSync(join(RELEASES, '0.2.0')));
  expect(record()).toMatchObject({ status: 1, stderr: expect.stringContaining('is already recorded') });
  expect(files()).toEqual(first);
});

describe('the comparison', () => {
  const breaksAfter = (change: (surface: any) => unknown): string[] => {
    const changed = recorded('0.1.0');
    change(changed);
    return breaksBetween(recorded('0.1.0'), changed);
  };
  const without = (name: string) => (s) => s.names.splice(s.names.indexOf(name), 1);
  const list = (s) => s.inputs['method sessions.list'];

  test.each<[string, (surface: any) => unknown]>([
    ['stepback pin is gone', (s) => delete s.inputs['stepback pin']],
    ['stepback export -o is gone', (s) => delete s.inputs['stepback export'].properties['-o']],
    ['stepback diff 2 is now required', (s) => s.inputs['stepback diff'].required.push('2')],
    ['stepback sync --yes is now required', (s) => s.inputs['stepback sync'].required.push('--yes')],
    [
      'stepback export --format no longer takes markdown',
      (s) => s.inputs['stepback export'].properties['--format'].enum.pop(),
    ],
    ['stepback sessions gives title is gone', (s) => delete s.shapes.Session.title],
    [
      'stepback usage gives total cacheRead may now be null',
      (s) => (s.shapes.Usage.cacheRead = 'null|number'),
    ],
    [
      "stepback gate gives decision is no longer 'reject'",
      (s) => (s.shapes.GateAnswer.decision = "'approve'|'deny'"),
    ],
    ['stepback stores gives is no longer object[]', (s) => (s.outputs['stepback stores'] = 'Store')],
    ['route GET /:token/export is gone', without('route GET /:token/export')],
    ['served forks.create is gone', without('served forks.create')],
    ['method rules.list is gone', (s) => delete s.inputs['method rules.list']],
    ['method sessions.list text is now required', (s) => (list(s).required = ['text'])],
    ['method sessions.list limit has a stricter maximum', (s) => (list(s).properties.limit.maximum = 10)],
    [
      'method sessions.list descending has another default',
      (s) => (list(s).properties.descending.default = false),
    ],
    [
      'method usage.report model no longer takes every null',
      (s) => (s.inputs['method usage.report'].properties.model.type = 'string'),
    ],
    ['method checkpoints.context gives rows callId is gone', (s) => delete s.shapes.ToolCallItem.callId],
    ['stepback/agent Run is gone', without('stepback/agent Run')],
    ['stepback/agent openRun gives (0) cwd is gone', (s) => delete s.shapes.RunOptions.cwd],
    [
      'stepback/agent openRun gives (0) title is no longer undefined',
      (s) => (s.shapes.RunOptions.title = 'string'),
    ],
    ['stepback/agent openRun gives (0) agent is now required', (s) => (s.shapes.RunOptions.agent = 'string')],
    [
      'stepback/agent openRun gives () finish (2) is now required',
      (s) => (s.shapes.finish['(2)'] = 'number'),
    ],
  ])('catches: %s', (message, change) => {
    expect(breaksAfter(change)).toContain(message);
  });

  test('allows additions', () => {
    const add = (s) => {
      s.inputs['stepback graph'] = { required: ['1'] };
      s.inputs['stepback export'].properties['--format'].enum.push('html');
      s.outputs['stepback rules allow'] += '|string[]';
      list(s).properties.since = { type: 'string' };
      list(s).properties.limit.maximum *= 2;
      s.shapes.Session.mood = 'null|string';
      s.shapes.Session.status += "|'paused'";
      s.shapes.RunOptions.agent = 'string|undefined';
      s.shapes.RunOptions.id = 'number|string';
      s.shapes.finish['(2)'] = 'number|undefined';
    };
    expect(breaksAfter(add)).toEqual([]);
  });
});
