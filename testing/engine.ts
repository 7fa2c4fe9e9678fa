import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openEngine, type Engine, type EngineOptions } from '#core/host/engine.ts';
import { scratchLibrary } from './scratch-library.ts';

/** An engine on an empty library, closed when the test ends. */
export function scratchEngine(options: Partial<EngineOptions> = {}): Engine {
  const engine = openEngine({
    examplesPath: join(import.meta.dirname, '..', 'examples'),
    actor: 'test',
    ...options,
    libraryPath: options.libraryPath ?? scratchLibrary(),
  });
  onTestFinished(() => engine.close());
  return engine;
}
