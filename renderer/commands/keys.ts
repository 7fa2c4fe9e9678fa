export type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

const CAPS: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
};

/** A layout without Latin letters has its shortcuts on the keys where the US layout has them. */
function keyOf({ key, code, ctrlKey, metaKey, altKey }: Press): string {
  const isShortcut = (ctrlKey || metaKey) && !altKey && /^(?!\p{Script=Latin})\p{L}$/u.test(key);
  return (isShortcut && /^Key([A-Z])$/.exec(code)?.[1]) || key;
}

/** A press as the catalog spells it. */
export function nameOfPress(press: Press, isMac: boolean): string {
  const { ctrlKey, metaKey, altKey, shiftKey } = press;
  const key = keyOf(press);
  const isLetter = /^[a-z]$/i.test(key);
  // Many layouts type a bracket with Option or AltGr.
  if (key.length === 1 && !/[a-z\d]/i.test(key) && altKey && !metaKey) return key;
  if (isMac ? ctrlKey : metaKey) return '';
  if (!ctrlKey && !metaKey && !altKey)
    return isLetter ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  const parts = [
    (ctrlKey || metaKey) && 'Mod',
    altKey && 'Alt',
    shiftKey && isLetter && 'Shift',
    isLetter ? key.toLowerCase() : key,
  ];
  return parts.filter(Boolean).join('+');
}

/** What is printed on the keys of a shortcut. */
export function keyCaps(keys: string, isMac: boolean): string[] {
  if (/^[A-Z]$/.test(keys)) return ['Shift', keys];
  const caps: Record<string, string> = { ...CAPS, Mod: isMac ? '⌘' : 'Ctrl', Alt: isMac ? '⌥' : 'Alt' };
  return keys.split('+').map((part) => caps[part] ?? (part.length === 1 ? part.toUpperCase() : part));
}
