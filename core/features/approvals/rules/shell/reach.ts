// Everything that a command may run, as far as its text tells.
import { foldCase } from '#core/io/real-path.ts';
import { expandsQuotedText, redefinesWords } from './builtins.ts';
import { readScript, type Script, type Word } from './script.ts';
import { isAssignment } from './words.ts';
import { INTERPRETER, OTHER_SHELL, RUNNER, RUNS_WITH, SHELL, WRAPPERS, type Wrapper } from './wrappers.ts';

export interface Reach extends Script {
  /** Text that may hold a command, in a place or a language that we cannot read. */
  mentions: string[];
}

/** Each wrapper or nested line is one step. */
const MAX_STEPS = 1000;
const MAX_PARSED_LENGTH = 1_000_000;
const FROM_INPUT: Word = { text: '', known: false };
const STREAM = /(?:^|\/)(?:dev|proc|fd)\/|(?:^|\/)stdin$/;
const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;

/** zsh reads `=rm` as the path of `rm`. */
export function programOf(word: string, platform = process.platform): string {
  const name = foldCase(word, platform).split(/[/\\]/).at(-1) ?? '';
  return name.replace(platform === 'win32' ? /^=|\.(?:exe|com|cmd|bat)$/g : /^=/, '');
}

function joined(words: Word[]): Word {
  return { text: words.map(({ text }) => text).join(' '), known: words.every((word) => word.known) };
}

function withPlaceholder(words: Word[], placeholder: string): Word[] {
  return words.map((word) => (word.text.includes(placeholder) ? { ...word, known: false } : word));
}

class ReachFinder implements Reach {
  readonly commands: Word[][] = [];
  readonly mentions: string[] = [];
  sure = true;
  #parsedLength = 0;

  line({ text, known }: Word): void {
    this.#parsedLength += text.length;
    if (this.#parsedLength > MAX_PARSED_LENGTH) return this.#doubt();
    const script = readScript(text);
    if (!known || !script.sure) this.#doubt();
    for (const words of script.commands) this.command(words);
  }

  command(words: Word[]): void {
    const [first, ...rest] = words;
    if (!first) return;
    if (this.commands.length >= MAX_STEPS) return this.#doubt();
    this.commands.push(words);
    const texts = words.map(({ text }) => text);
    if (!first.known || redefinesWords(texts) || expandsQuotedText(texts)) this.#doubt();
    if (!isAssignment(first.text)) return this.#program(programOf(first.text), rest);
    // Such as PAGER or BASH_ENV.
    this.mentions.push(first.text);
    this.command(rest);
  }

  #doubt(): void {
    this.sure = false;
  }

  #program(name: string, words: Word[]): void {
    const wrapper = WRAPPERS.get(name);
    if (name === 'xargs' && wrapper) this.#xargs(wrapper, words);
    else if (wrapper) this.#wrapped(wrapper, words);
    else if (SHELL.test(name)) this.#shell(words);
    else if (name === 'source' || name === '.') this.#file(words);
    else if (name === 'find') this.#find(words);
    else if (INTERPRETER.test(name)) this.#interpreter(words);
    else if (
      OTHER_SHELL.test(name) ||
      RUNNER.test(name) ||
      words.some(({ text }) => RUNS_WITH.get(name)?.test(text))
    )
      this.#anyOf(words);
  }

  #anyOf(words: Word[]): void {
    const { text, known } = joined(words);
    this.mentions.push(text);
    if (!known || /[$`\\]/.test(text) || words.some((word) => SHELL.test(programOf(word.text))))
      this.#doubt();
  }

  #interpreter(words: Word[]): void {
    this.mentions.push(joined(words).text);
    if ((words[0]?.text ?? '-') === '-') this.#doubt();
  }

  #wrapped(wrapper: Wrapper, words: Word[]): void {
    const { valued, flags, inert, line, reparses, shell } = wrapper;
    const lineAt = words.findIndex(({ text }) => line?.test(text));
    let [at, operands, isUnderstood] = [0, wrapper.operands ?? 0, true];
    for (let word = words[at]; word && at !== lineAt; word = words[++at]) {
      const { text } = word;
      if (inert?.test(text)) return;
      if (valued?.test(text)) at++;
      else if (text.startsWith('-')) isUnderstood &&= text === '--' || Boolean(flags?.test(text));
      else if (!reparses && /^[^/]+=/.test(text)) this.mentions.push(text);
      else if (operands-- <= 0) break;
    }
    const command = words.slice(at);
    // su takes its line after the user's name, and env adds the words that follow to it.
    const hasLine = lineAt !== -1 && (at === lineAt || shell);
    if (!isUnderstood || hasLine) this.#anyOf(words);
    const startsShell = shell && !hasLine && (line !== undefined || command.length === 0);
    if (startsShell || !joined(words.slice(0, at)).known) this.#doubt();
    if (hasLine) this.line(joined(words.slice(lineAt + 1)));
    else if (reparses) this.line(joined(command));
    else this.command(command);
  }

  #xargs(wrapper: Wrapper, words: Word[]): void {
    const at = words.findIndex(({ text }) => /^(?:-[0oprtx]*[IiJ]|--replace)/.test(text));
    if (at === -1) return this.#wrapped(wrapper, [...words, FROM_INPUT]);
    const [, option, attached] = /^(--replace=?|-.*?[IiJ])(.*)$/s.exec(words[at]?.text ?? '') ?? [];
    const isNext = !attached && /[IJ]$/.test(option ?? '');
    const placeholder = isNext ? (words[at + 1]?.text ?? '') : attached || '{}';
    const end = at + (isNext ? 2 : 1);
    // The option may be the command's own, as in `xargs sed -i`.
    const rest = [...withPlaceholder(words.slice(end), placeholder), FROM_INPUT];
    this.#wrapped(wrapper, [...words.slice(0, end), ...rest]);
  }

  #find(words: Word[]): void {
    if (!joined(words).known) this.#doubt();
    let command: Word[] | null = null;
    for (const word of words) {
      if (!command) command = FIND_ACTION.test(word.text) ? [] : null;
      else if (word.text === ';' || (word.text === '+' && command.at(-1)?.text === '{}')) {
        this.command(withPlaceholder(command, '{}'));
        command = null;
      } else command.push(word);
    }
    if (command) this.command(withPlaceholder(command, '{}'));
  }

  #shell(words: Word[]): void {
    let [at, letters] = [0, ''];
    for (let text = words[at]?.text ?? ''; /^[-+]/.test(text); text = words[++at]?.text ?? '') {
      if (text === '--version' || text === '--help') return;
      const short = text.startsWith('--') ? '' : text;
      letters += short;
      at += /^--(?:rcfile|init-file|emulate)$/.test(text) ? 1 : short.replaceAll(/[^oO]/g, '').length;
    }
    const [first] = words.slice(at);
    if (!first || /[is]/.test(letters) || !joined(words.slice(0, at)).known) this.#doubt();
    if (first && letters.includes('c')) this.line(first);
    else this.#file(words.slice(at));
  }

  /** What a script's file holds is as unseen as what a program does. */
  #file(words: Word[]): void {
    if (words.some(({ text }) => STREAM.test(text)) || words[0]?.text.startsWith('-')) this.#doubt();
    this.command(words);
  }
}

export function reachOf(command: string | Word[]): Reach {
  const finder = new ReachFinder();
  if (typeof command === 'string') finder.line({ text: command, known: true });
  else finder.command(command);
  return finder;
}
