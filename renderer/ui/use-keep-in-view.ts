import { useEffect, type RefObject } from 'react';

/** Runs `reveal` now, and again whenever the scroller changes size, as when a notice appears above it. */
export function useKeepInView(scroller: RefObject<HTMLElement | null>, reveal: () => void): void {
  useEffect(() => {
    if (!scroller.current) return;
    const observer = new ResizeObserver(reveal);
    observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [scroller, reveal]);
}
