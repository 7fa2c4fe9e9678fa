import type { NodeVisit } from '#shared/model/checkpoint.ts';

/** Consecutive steps at one node. The position is the first one's. */
export interface Stay extends NodeVisit {
  steps: number;
}

export function staysOf(visits: NodeVisit[]): Stay[] {
  const stays: Stay[] = [];
  for (const visit of visits) {
    const last = stays.at(-1);
    if (last?.node === visit.node) last.steps++;
    else stays.push({ ...visit, steps: 1 });
  }
  return stays;
}
