import { ares } from './ares/index.ts';
import { claudeCode } from './claude-code/index.ts';
import { codetether } from './codetether/index.ts';
import { codex } from './codex/index.ts';
import { enact } from './enact/index.ts';
import { langgraph } from './langgraph/index.ts';
import { mobius } from './mobius/index.ts';
import { openaiAgents } from './openai-agents/index.ts';
import type { Source } from './source.ts';
import { stepback } from './stepback/index.ts';

export const SOURCES: readonly Source[] = [
  mobius,
  ares,
  enact,
  codetether,
  langgraph,
  claudeCode,
  openaiAgents,
  codex,
  stepback,
];
