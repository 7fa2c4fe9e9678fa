import { CommanderError } from 'commander';
import { cacheCompiledCode } from '#core/io/compile-cache.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import { exitWhenPipeCloses, printFailure } from './output.ts';
import { createProgram } from './program.ts';
import type { GlobalOptions } from './run.ts';

const WRONG_USAGE = 2;

async function main(): Promise<void> {
  const program = createProgram();
  try {
    const args = process.argv.slice(2);
    const { operands, unknown } = program.parseOptions(args);
    const isBare = operands.length === 0 && unknown.length === 0;
    await program.parseAsync(isBare ? ['open', ...args] : args, { from: 'user' });
  } catch (error) {
    const { json = false } = program.opts<GlobalOptions>();
    if (!(error instanceof CommanderError)) {
      process.exitCode = 1;
      printFailure(error instanceof StepbackError ? error.code : 'failed', messageOf(error), json);
    } else if (error.exitCode !== 0) {
      process.exitCode = WRONG_USAGE;
      const message = error.message.replace(/^error: /, '');
      printFailure('invalid', `${message}\nSee "stepback --help", or "stepback COMMAND --help".`, json);
    }
  }
}

cacheCompiledCode();
exitWhenPipeCloses();
void main();
