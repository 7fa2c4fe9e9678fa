import { ArrowLeft, ArrowRight, Command, Keyboard } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { IN_BROWSER } from '../api/client.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { runCommandForKey, useCommands } from '../commands/registry.ts';
import { go, openDialog, showView, useNavigation } from '../navigation/navigation.ts';
import { setTheme } from '../settings/theme.ts';
import { pickAndAddStores } from '../stores/adding.ts';
import { showError } from '../ui/toasts.ts';

const MOUSE_MOVES: Record<number, -1 | 1> = { 3: -1, 4: 1 };

function goForMouseButton(event: MouseEvent): void {
  const move = MOUSE_MOVES[event.button];
  if (!move || IN_BROWSER) return;
  event.preventDefault();
  go(move);
}

/** The commands that work in every view, and the buttons for four of them. */
export function GettingAround(): ReactNode {
  const { entry, lastEntry } = useNavigation();
  useCommands({
    palette: () => openDialog({ type: 'palette' }),
    shortcuts: () => openDialog({ type: 'shortcuts' }),
    back: entry > 0 && (() => go(-1)),
    forward: entry < lastEntry && (() => go(1)),
    'show-inbox': () => showView('inbox'),
    'show-sessions': () => showView('sessions'),
    'show-search': () => showView('search'),
    'show-usage': () => showView('usage'),
    'show-rules': () => showView('rules'),
    'show-audit': () => showView('audit'),
    'show-stores': () => showView('stores'),
    'show-settings': () => showView('settings'),
    'show-setup': () => showView('setup'),
    'add-store': () => openDialog({ type: 'add-store' }),
    'add-file': !IN_BROWSER && (() => void pickAndAddStores('file').catch(showError)),
    'add-folder': !IN_BROWSER && (() => void pickAndAddStores('folder').catch(showError)),
    'import-bundle': !IN_BROWSER && (() => void pickAndAddStores('bundle').catch(showError)),
    'theme-light': () => setTheme('light'),
    'theme-dark': () => setTheme('dark'),
    'theme-system': () => setTheme('system'),
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('keydown', runCommandForKey, { signal: listening.signal });
    addEventListener('mouseup', goForMouseButton, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <div className="getting-around">
      <CommandButton id="back" icon={ArrowLeft} disabled={entry === 0} />
      <CommandButton id="forward" icon={ArrowRight} disabled={entry === lastEntry} />
      <span className="grow" />
      <CommandButton id="palette" icon={Command} />
      <CommandButton id="shortcuts" icon={Keyboard} />
    </div>
  );
}
