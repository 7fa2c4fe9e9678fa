import { useState, type ReactNode } from 'react';
import { formatCount } from '#shared/format.ts';

interface BatchedProps<Row> {
  rows: Row[];
  size?: number;
  children: (row: Row, index: number) => ReactNode;
}

/** A list that is usually short, drawn a batch at a time in case it is not. */
export function Batched<Row>({ rows, size = 50, children }: BatchedProps<Row>): ReactNode {
  const [limit, setLimit] = useState(size);
  return (
    <>
      {rows.slice(0, limit).map(children)}
      {rows.length > limit && (
        <button type="button" className="link show-more" onClick={() => setLimit(limit + size)}>
          Show more ({formatCount(rows.length - limit)} left)
        </button>
      )}
    </>
  );
}
