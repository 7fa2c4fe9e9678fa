export interface CommandLook {
  label: string;
  /** `Mod` is Ctrl, or Cmd on macOS. A key without a modifier does nothing while the user types. */
  keys?: string[];
  /** The menu or the view itself listens for its keys. */
  listensItself?: true;
  /** A browser keeps its keys. */
  desktopKeys?: true;
}

/** No text holds it, and no slip of Shift or AltGr turns a key that sends or edits text into it. */
export const APPROVE_KEYS = 'Mod+Shift+y';

const view = (name: string, key?: string): CommandLook => ({
  label: `Go to ${name}`,
  ...(key && { keys: [`Mod+${key}`], desktopKeys: true }),
});

/** Every command, by the heading that it is listed under. The palette, the keys and the sheet all come from this. */
const COMMAND_GROUPS = {
  Session: {
    reply: { label: 'Reply to the agent', keys: ['r'] },
    fork: { label: 'Fork from this step…', keys: ['f'] },
    continue: { label: 'Continue with the resume command…' },
    compare: { label: 'Compare with…', keys: ['c'] },
    export: { label: 'Export…', keys: ['x'] },
    'next-trouble': { label: 'Next trouble mark', keys: ['t'] },
    'previous-trouble': { label: 'Previous trouble mark', keys: ['T'] },
    'only-trouble': { label: 'Show only marked steps, or all', keys: ['m'] },
    'unfold-steps': { label: 'Show or fold middleware and bookkeeping steps', keys: ['z'] },
    'set-base': { label: 'Show changes since this step', keys: ['b'] },
    find: { label: 'Find in this session', keys: ['Mod+f', '/'], listensItself: true },
    rename: { label: 'Rename', keys: ['F2'] },
    pin: { label: 'Pin or unpin', keys: ['p'] },
  },
  Conversation: {
    'next-prompt': { label: 'Next prompt', keys: ['n'] },
    'previous-prompt': { label: 'Previous prompt', keys: ['N'] },
    'next-filter': { label: 'Hide tools, then show only prompts, errors or all', keys: ['m'] },
    details: { label: 'Show or hide the step’s details', keys: ['i'] },
  },
  Tabs: {
    'view-Conversation': { label: 'Conversation view', keys: ['C'] },
    'view-Steps': { label: 'Steps view', keys: ['S'] },
    'view-Files': { label: 'Files view', keys: ['F'] },
    'view-Graph': { label: 'Graph view', keys: ['G'] },
    'tab-Step': { label: 'Step tab', keys: ['1'] },
    'tab-Context': { label: 'Context tab', keys: ['2'] },
    'tab-Changes': { label: 'Changes tab', keys: ['3'] },
    'tab-State': { label: 'State tab', keys: ['4'] },
    'tab-Raw': { label: 'Raw tab', keys: ['5'] },
    'tab-Session': { label: 'Session tab, with the lineage', keys: ['6'] },
  },
  Comparison: {
    'next-difference': { label: 'Next difference', keys: ['n'] },
    'previous-difference': { label: 'Previous difference', keys: ['N'] },
    'only-differences': { label: 'Show only differences, or all', keys: ['m'] },
    'open-left': { label: 'Open the step in A', keys: ['a'] },
    'open-right': { label: 'Open the step in B', keys: ['b'] },
    swap: { label: 'Swap A and B', keys: ['s'] },
    'leave-comparison': { label: 'Leave the comparison', keys: ['Escape'] },
  },
  Everywhere: {
    palette: { label: 'Command palette', keys: ['Mod+k'] },
    shortcuts: { label: 'Keyboard shortcuts', keys: ['?'] },
    back: { label: 'Back', keys: ['[', 'Alt+ArrowLeft'] },
    forward: { label: 'Forward', keys: [']', 'Alt+ArrowRight'] },
    'show-inbox': view('Inbox', '1'),
    'show-sessions': view('Sessions', '2'),
    'show-search': view('Search', '3'),
    'show-usage': view('Usage', '4'),
    'show-rules': view('Rules'),
    'show-audit': view('Audit'),
    'show-stores': view('Stores', '5'),
    'show-settings': view('Settings', ','),
    'show-setup': view('the Get started guide'),
    'add-store': { label: 'Add store…' },
    'add-file': { label: 'Add a file…', keys: ['Mod+o'], listensItself: true, desktopKeys: true },
    'add-folder': { label: 'Add a folder…', keys: ['Mod+Shift+o'], listensItself: true, desktopKeys: true },
    'import-bundle': {
      label: 'Import a bundle…',
      keys: ['Mod+Shift+e'],
      listensItself: true,
      desktopKeys: true,
    },
    'theme-light': { label: 'Light theme' },
    'theme-dark': { label: 'Dark theme' },
    'theme-system': { label: 'System theme' },
  },
} satisfies Record<string, Record<string, CommandLook>>;

type Groups = typeof COMMAND_GROUPS;
export type CommandId = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

export const COMMANDS = Object.entries(COMMAND_GROUPS).flatMap(([group, commands]) =>
  Object.entries<CommandLook>(commands).map(([id, look]) => ({ id: id as CommandId, group, ...look })),
);

/** Keys that belong to a list or a form, and so are no commands. */
export const OTHER_KEYS: (CommandLook & { group: string })[] = [
  { group: 'Lists', label: 'Next', keys: ['ArrowDown', 'j'] },
  { group: 'Lists', label: 'Previous', keys: ['ArrowUp', 'k'] },
  { group: 'Lists', label: 'Ten at a time', keys: ['PageDown', 'PageUp'] },
  { group: 'Lists', label: 'First, last', keys: ['Home', 'End'] },
  { group: 'Lists', label: 'Open', keys: ['Enter'] },
  { group: 'Lists', label: 'Filter the sessions', keys: ['/'] },
  { group: 'Lists', label: 'Close, or leave a session', keys: ['Escape'] },
  { group: 'Inbox', label: 'Approve, or send an edit or an answer', keys: [APPROVE_KEYS] },
  { group: 'Inbox', label: 'Next waiting', keys: ['n'] },
  { group: 'Inbox', label: 'Edit', keys: ['e'] },
  { group: 'Inbox', label: 'Reject a call, or reply to a turn', keys: ['r'] },
  { group: 'Inbox', label: 'Answer in the terminal', keys: ['t'] },
  { group: 'Inbox', label: 'Open the session', keys: ['o'] },
  { group: 'Inbox', label: 'Dismiss', keys: ['d'] },
  { group: 'Inbox', label: 'Send a rejection or a response', keys: ['Mod+Enter'] },
];
