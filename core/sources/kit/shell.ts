import { quote } from 'shell-quote';
import type { Snippet } from '#shared/model/field.ts';

/** A command for a POSIX shell, every word quoted as needed. */
export function shellSnippet(
  label: string,
  words: string[],
  cwd?: string | null,
  variables: Record<string, string> = {},
): Snippet {
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${quote([value])} `);
  const command = settings.join('') + quote(words);
  return { label, language: 'shell', code: cwd ? `${quote(['cd', cwd])} && ${command}` : command };
}
