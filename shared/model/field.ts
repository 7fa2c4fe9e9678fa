import type { Json } from '../json.ts';

export type FieldFormat =
  | 'text'
  | 'code' // An id, path or URL.
  | 'count'
  | 'time' // Unix milliseconds.
  | 'deadline' // A time, read as "in 2 h" or "passed 3 d ago".
  | 'duration' // Milliseconds.
  | 'usage' // A `Usage`.
  | 'list' // An array, one entry a line.
  | 'json';

/** A fact that only some formats have. Sources name it; the screen and the command line lay it out. */
export interface Field {
  /** The key in the native format, such as `context_epoch`. */
  name: string;
  label: string;
  /** Fields are shown under their group's heading, in the order given. */
  group: string;
  /** Null reads "none". */
  value: Json;
  format: FieldFormat;
}

/** Something to copy and run. It is only ever shown, and its values are quoted for its language. */
export interface Snippet {
  label: string;
  language: 'shell' | 'javascript' | 'python' | 'rust' | 'text';
  code: string;
}

/** What the user should know or do next. */
export interface Guidance {
  text: string;
  warning?: string;
  snippets?: Snippet[];
}

/** A card above a session, for what explains its status: a failure, a spent budget, a breakpoint. */
export interface Notice extends Guidance {
  tone: 'info' | 'warning' | 'error';
  title: string;
  fields?: Field[];
  /** Left out while the session is `running`, since it would be true of any step under way. */
  onlyWhenIdle?: boolean;
}
