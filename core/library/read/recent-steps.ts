import type { ToolCallItem, ToolResultItem } from '#shared/model/item.ts';
import type { CheckpointRow, SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { findHead, lineFrom } from './lookup.ts';
import { readItems } from './step-content.ts';

const RECENT_STEPS = 20;
const LAST_WORDS_LENGTH = 2000;

export interface ToolUse {
  checkpointId: string;
  call: ToolCallItem;
  result?: ToolResultItem;
}

/** The calls of a session's last steps, oldest first. */
export function recentToolUses(library: Library, session: SessionRow): ToolUse[] {
  const steps = library.history.all<CheckpointRow>(
    'SELECT * FROM checkpoints WHERE session = ? ORDER BY position DESC LIMIT ?',
    session.key,
    RECENT_STEPS,
  );
  const uses = new Map<string, ToolUse>();
  for (const step of steps.reverse().filter(({ tools }) => tools !== '[]')) {
    for (const item of readItems(library, step).filter(({ carried }) => !carried)) {
      if (item.kind === 'tool-call') uses.set(item.callId, { checkpointId: step.id, call: item });
      else if (item.kind === 'tool-result') {
        const use = uses.get(item.callId);
        if (use) use.result = { at: step.at ?? undefined, ...item };
      }
    }
  }
  return [...uses.values()];
}

/** The end of what the agent last said in this turn, at a step or else at the session's head. */
export function lastWords(library: Library, session: SessionRow, checkpointId: string | null): string | null {
  const checkpoint =
    library.history.get<CheckpointRow>('SELECT * FROM checkpoints WHERE id = ?', checkpointId) ??
    findHead(library, session);
  for (const step of checkpoint ? lineFrom(library, { session, checkpoint }).take(RECENT_STEPS) : []) {
    const said = readItems(library, step).findLast(
      (item) =>
        item.kind === 'message' && item.role !== 'system' && !item.injected && item.text.trim() !== '',
    );
    if (said?.kind !== 'message') continue;
    if (said.role === 'user') return null;
    return said.text.length > LAST_WORDS_LENGTH ? `…${said.text.slice(-LAST_WORDS_LENGTH)}` : said.text;
  }
  return null;
}
