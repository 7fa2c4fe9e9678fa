import type { Snippet } from '#shared/model/field.ts';

export function resumeSnippet(path: string): Snippet {
  return {
    label: 'In your program, with the agent that started the run',
    language: 'javascript',
    code: `await run(agent, await RunState.fromString(agent, readFileSync(${JSON.stringify(path)}, 'utf8')))`,
  };
}
