import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { queryClient } from '../api/queries.ts';
import { Button } from './Button.tsx';
import type { Tone } from './Callout.tsx';

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

export function Loading(): ReactNode {
  return (
    <output className="empty loading muted">
      <span className="row">
        <Spinner /> Loading…
      </span>
    </output>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Icon, title, tone = 'neutral', children, actions }: EmptyProps): ReactNode {
  return (
    <div className={`empty ${tone}`}>
      <Icon />
      <h2>{title}</h2>
      {children && <p className="prose">{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry?: () => void }): ReactNode {
  const retry = onRetry ?? (() => void queryClient.invalidateQueries());
  return (
    <Empty
      icon={CircleAlert}
      tone="error"
      title="This could not be shown"
      actions={<Button onClick={retry}>Try again</Button>}
    >
      {error.message}
    </Empty>
  );
}

/** Shows a read's result, or that it is loading or has failed. */
export function Loaded<Data>(props: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = props.query;
  if (error) return <ErrorState error={error} onRetry={() => void refetch()} />;
  return data === undefined ? <Loading /> : props.children(data);
}
