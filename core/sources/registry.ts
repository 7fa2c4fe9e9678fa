import { ares } from './ares/index.ts';
import { enact } from './enact/index.ts';
import { langgraph } from './langgraph/index.ts';
import type { Source } from './source.ts';

export const SOURCES: readonly Source[] = [ares, enact, langgraph];
