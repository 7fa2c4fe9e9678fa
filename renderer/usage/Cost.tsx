import type { ReactNode } from 'react';
import { formatCost, plural } from '#shared/format.ts';
import type { Spending } from '#shared/model/usage.ts';

export function Cost({ of }: { of: Pick<Spending, 'cost' | 'unpriced'> }): ReactNode {
  return (
    <span
      className={of.cost === null ? 'muted' : undefined}
      title={of.unpriced > 0 ? `There is no price for ${plural(of.unpriced, 'response')}` : undefined}
    >
      {formatCost(of)}
    </span>
  );
}
