import type { Cli } from './cli.ts';

/** `stepback fork --edit`, with a new value for each path. */
export async function forkWithEdit(
  cli: Cli,
  checkpoint: string,
  values: Record<string, unknown>,
): Promise<any> {
  const input = JSON.stringify(
    Object.entries(values).map(([path, value]) => ({ op: 'replace', path, value })),
  );
  const { code, stdout, stderr } = await cli.run(['--json', 'fork', checkpoint, '--edit', '-'], { input });
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
