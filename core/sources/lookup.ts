import { StepbackError } from '#shared/errors.ts';
import type { Source } from './source.ts';

export function sourceNamed(sources: readonly Source[], name: string): Source {
  const source = sources.find((each) => each.name === name);
  if (!source)
    throw new StepbackError('unsupported', `This version of Stepback cannot read "${name}" stores.`);
  return source;
}
