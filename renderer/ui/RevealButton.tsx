import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, IN_BROWSER } from '../api/client.ts';
import { IconButton } from './Button.tsx';
import { showError } from './toasts.ts';

export function RevealButton({ path }: { path: string }): ReactNode {
  if (IN_BROWSER) return null;
  const reveal = (): void => void call('host.reveal', { path }).catch(showError);
  return <IconButton icon={FolderOpen} label="Show in folder" onClick={reveal} />;
}
