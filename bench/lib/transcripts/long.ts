import { transcriptIn } from '#testing/claude-transcript.ts';
import type { Dice } from './dice.ts';

export const FAILS_EVERY = 10;

/** A Claude Code session that is never compacted. After its prompt, each step is a small tool call with its result. */
export function writeLongSession(root: string, title: string, steps: number, dice: Dice): void {
  const sessionId = dice.uuid();
  const file = transcriptIn(root, { name: `${sessionId}.jsonl`, sessionId });
  file.user(title);
  for (let step = 1; step < steps; step++) {
    const callId = `toolu_${dice.noise(24)}`;
    file.call(`msg_${dice.noise(24)}`, callId, 'Bash', { command: `npm test -- ${dice.word()}` });
    file.result(callId, dice.code(20, 200), {}, step % FAILS_EVERY === 1);
  }
}
