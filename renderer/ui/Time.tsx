import { useEffect, useState, type ReactNode } from 'react';
import { formatDuration, formatTime, NOT_RECORDED } from '#shared/format.ts';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

/** The present, renewed only as often as a distance from `at` can be seen to change. */
export function useNow(at: number, finest = MINUTE): number {
  const [now, setNow] = useState(Date.now);
  const interval = Math.abs(now - at) < HOUR ? finest : MINUTE;
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), interval);
    return () => clearInterval(timer);
  }, [interval]);
  return now;
}

function formatAgo(at: number, now: number): string {
  const age = now - at;
  if (Math.abs(age) < MINUTE) return 'just now';
  if (age < 0 || age >= 14 * DAY) return formatTime(at).replace(/ [\d:]+$/, '');
  if (age < HOUR) return `${Math.floor(age / MINUTE)}m ago`;
  return age < DAY ? `${Math.floor(age / HOUR)}h ago` : `${Math.floor(age / DAY)}d ago`;
}

export function Ago({ at }: { at: number | null }): ReactNode {
  const now = useNow(at ?? 0);
  if (at === null) return <span className="muted">{NOT_RECORDED}</span>;
  return (
    <span className="figure" title={formatTime(at)}>
      {formatAgo(at, now)}
    </span>
  );
}

export function Elapsed({ since }: { since: number }): ReactNode {
  const seconds = Math.max(0, Math.floor((useNow(since, SECOND) - since) / SECOND));
  return (
    <span className="figure" title={`Since ${formatTime(since)}`}>
      {seconds < 60 ? `${seconds}s` : formatDuration(seconds * SECOND)}
    </span>
  );
}
