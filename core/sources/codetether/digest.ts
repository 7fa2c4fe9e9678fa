import { hash } from 'node:crypto';

export function digestOf(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 10);
}
