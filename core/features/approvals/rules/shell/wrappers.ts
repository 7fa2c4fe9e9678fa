// The programs that run a command from their arguments.

export interface Wrapper {
  /** Its options that take the next word. */
  valued?: RegExp;
  /** Its options that take none. After an option in neither list, any word may be the command. */
  flags?: RegExp;
  /** How many words stand between its options and the command. */
  operands?: number;
  /** An option with which it runs nothing. */
  inert?: RegExp;
  /** An option whose value is a shell line. */
  line?: RegExp;
  /** It hands the command's words to a shell. */
  reparses?: boolean;
  /** Without a command it starts a shell, which reads standard input. */
  shell?: boolean;
}

const SU: Wrapper = { valued: /^-[gGsuw]$/, line: /^(?:-[a-z]*c|--command)$/, shell: true };
const TIMEOUT: Wrapper = {
  valued: /^(?:-[ks]|--kill-after|--signal)$/,
  flags: /^(?:-v|--foreground|--preserve-status|--(?:kill-after|signal)=.*)$/,
  operands: 1,
};

export const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    busybox: {},
    caffeinate: { valued: /^-[tw]$/, flags: /^-[dimsu]+$/ },
    chroot: { operands: 1, shell: true },
    chrt: { operands: 1 },
    command: { flags: /^-p$/, inert: /^-p?[vV]$/ },
    doas: { valued: /^-[Cu]$/, flags: /^-n$/, shell: true },
    env: {
      valued: /^(?:-[Cu]|--chdir|--unset)$/,
      flags: /^(?:-i?|--ignore-environment|--(?:chdir|unset)=.*)$/,
      line: /^(?:-S|--split-string)$/,
    },
    eval: { reparses: true },
    exec: { valued: /^-a$/, flags: /^-[cl]+$/ },
    flock: { valued: /^-[Ew]$/, flags: /^-[nsux]+$/, operands: 1, line: /^(?:-c|--command)$/ },
    gtimeout: TIMEOUT,
    ionice: { valued: /^-[cn]$/, flags: /^-(?:t|[cn]\d)$/ },
    nice: { valued: /^(?:-n|--adjustment)$/, flags: /^-n?-?\d+$/ },
    nocorrect: {},
    noglob: {},
    nohup: {},
    repeat: { operands: 1 },
    runuser: SU,
    script: { line: SU.line, shell: true },
    setsid: { flags: /^-[cfw]+$/ },
    stdbuf: { valued: /^-[eio]$/, flags: /^-[eio]\w+$/ },
    su: SU,
    sudo: {
      valued: /^(?:-[AbEHknPS]*[CDghpRrTtUu]|--user|--group|--chdir)$/,
      flags: /^(?:-[AbEHknPS]+|--(?:user|group|chdir)=.*)$/,
      shell: true,
    },
    taskset: { flags: /^-[ac]+$/, operands: 1 },
    time: { valued: /^-[fo]$/, flags: /^-[alpv]+$/ },
    timeout: TIMEOUT,
    trap: { reparses: true },
    unbuffer: {},
    watch: { valued: /^(?:-n|--interval)$/, flags: /^-(?:[bcdegt]+|n[\d.]+)$/, reparses: true },
    xargs: { valued: /^-[0oprtx]*[adEILnPs]$/, flags: /^(?:-[0oprtx]+|-[LnP]\d+|-I.+|--null)$/ },
  }),
);

/** The shells whose lines can be parsed as bash. */
export const SHELL = /^(?:a|ba|da|k|mk|rba|z)?sh$/;
export const OTHER_SHELL = /^(?:cmd|csh|fish|powershell|pwsh|tcsh)$/;

/** Any of their words may be a command, here or on another machine. */
export const RUNNER =
  /^(?:arch|at|batch|bunx|bwrap|concurrently|cross-env|dotenv|entr|fakeroot|fd|firejail|gdb|hyperfine|ltrace|nodemon|npx|nsenter|parallel|pkexec|pnpx|screen|sg|ssh|strace|systemd-run|tmux|unshare|uvx|valgrind|watchexec|wsl|xvfb-run)$/;

/** Likewise, with one of these words. */
export const RUNS_WITH = new Map<string, RegExp>([
  ['git', /^(?:-c|-x|--exec(?:=.*)?|bisect|filter-branch|foreach)$/s],
  ...'bun bundle cargo conda direnv docker kubectl mamba micromamba mise nix npm pdm pipenv pipx pnpm podman poetry uv yarn'
    .split(' ')
    .map((name) => [name, /^(?:dlx|exec|run|x)$/] as const),
]);

/** Their code is in another language, so all that can be told is whether it names a command. */
export const INTERPRETER = /^(?:[gm]?awk|deno|lua|node|osascript|perl|php|python[\d.]*|ruby)$/;
