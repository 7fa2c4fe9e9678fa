import { existsSync, readFileSync } from 'node:fs';
import type { Checkpoint, Message } from './api.d.ts';

interface Saved<State> {
  type: string;
  id: string;
  parent: string | null;
  messages: Message[];
  state?: State;
}

function parseLine<State>(line: string): Saved<State>[] {
  try {
    const record = JSON.parse(line.trim()) as Saved<State>;
    return record.type === 'checkpoint' ? [record] : [];
  } catch {
    // Blank, or cut short by a kill. If a later step builds on it, the walk back to the start says so.
    return [];
  }
}

/** The checkpoint with this id, or else the journal's last. */
export function loadCheckpoint<State>(path: string, id?: string): Checkpoint<State> | null {
  const saved = existsSync(path)
    ? readFileSync(path, 'utf8')
        .split('\n')
        .flatMap(parseLine<State>)
    : [];
  const byId = new Map(saved.map((step) => [step.id, step]));
  const wanted = id ?? saved.at(-1)?.id;
  if (wanted === undefined) return null;
  const steps: Saved<State>[] = [];
  for (let next: string | null = wanted; next !== null;) {
    const step: Saved<State> | undefined = byId.get(next);
    if (!step) throw new Error(`${path}: The checkpoint "${next}" is missing or damaged.`);
    byId.delete(next);
    steps.push(step);
    next = step.parent;
  }
  return { id: wanted, state: steps[0]?.state, messages: steps.reverse().flatMap((step) => step.messages) };
}
