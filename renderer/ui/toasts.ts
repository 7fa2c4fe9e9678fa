import { create } from 'zustand';
import { messageOf } from '#shared/errors.ts';
import type { ShownProblem } from './Problems.tsx';

const SUCCESS_SHOWN_MS = 5000;

interface Toast {
  tone: 'success' | 'warning' | 'error';
  text: string;
  problems?: ShownProblem[];
}

export const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }));
let lastId = 0;

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

/** Good news leaves by itself. Anything else stays until it is dismissed. */
export function showToast(toast: Toast): void {
  const id = ++lastId;
  const kept = useToasts
    .getState()
    .toasts.filter(({ tone }, index, all) => tone !== 'success' || index >= all.length - 2)
    // A fault that comes again must not fill the window.
    .filter(({ tone, text }) => tone === 'success' || text !== toast.text);
  useToasts.setState({ toasts: [...kept, { ...toast, id }] });
  if (toast.tone === 'success') setTimeout(() => dismissToast(id), SUCCESS_SHOWN_MS);
}

export function showError(error: unknown): void {
  showToast({ tone: 'error', text: messageOf(error) });
}
