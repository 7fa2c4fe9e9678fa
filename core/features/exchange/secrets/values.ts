// Whether the value of a telling name is a secret, or only stands for one.
import { STEM, wordsOf, type Confidence } from './names.ts';

const VARIABLE = /^\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]*\d?|[Ee]nv:\w+)$/;
/** A template's hole, or a value that has been left out. */
const PLACEHOLDER =
  /^(?:[$#%]?\{[\w .:[\]'"?-]*\}$|\$?\{[{%]|\$[({]|%(?:\w+%|\(\w+\)s|[sv])$|<[\w .-]+>$|<%|\[(?:redacted|filtered|hidden|masked)\]$|your[ _-]|(?:\w{1,8}[_-]){0,2}(?:x{3,}|\*+|\.{3}|…)$|(?:op|vault):\/\/|arn:|!(?:ref|sub|secret|vault|env|getatt)\b)/i;
/** What stands after a name in a schema, a declaration or a switch. */
const KEYWORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|empty|unset|required|optional|redacted|hidden|str|string|text|bytes|bool|boolean|int|number|any|unknown|object|never|void|inherit|include|omit|same-origin|bearer|basic)$/i;
const PATH =
  /^(?:~|\.{1,2})\/|^\/[a-z.]+\/[\w./-]*$|^[A-Z]:\\|^https?:\/\/[^@]*$|^[\w./-]+\.(?:pem|key|json|txt|p12|jks)$/;

/** Text, a colour, a number, a regular expression and a URN. */
const NOT_RANDOM = /[^!-~]|^#[\da-f]{6}$|^0b[01]+$|\[.*\w-\w.*\]|\(\?:|^urn:/i;

export function isPlaceholder(value: string): boolean {
  return VARIABLE.test(value) || PLACEHOLDER.test(value.slice(0, 200));
}

/** As a program would make it, or a person who has been told to add a digit. `sha256Digest` is not. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, 200);
  if (head.length < 6 || !/[A-Za-z]/.test(head) || NOT_RANDOM.test(head)) return false;
  if (/\d/.test(head)) return !/^(?:[a-z]+|[A-Z]+|(?:[A-Z][a-z]+)+)\d{1,3}(?:[A-Z][a-z]{2,})+$/.test(head);
  return head.length >= 16 && (head.match(/[a-z][A-Z]{2}|[A-Z][a-z][A-Z]/g)?.length ?? 0) > 2;
}

/** A label, a message or a line of documentation. A passphrase seldom speaks of passwords. */
function isSentence(value: string): boolean {
  return (
    value.includes(' ') &&
    /^(?:The|An?|If|Your|Enter|Optional|Must|Please|Invalid) |(?:^| )(?:[Pp]asswords?|[Tt]okens?|API|[Kk]eys?|must|should)(?:[ .,:]|$)/.test(
      value,
    )
  );
}

/** Such as `API_KEY = "x-api-key"`, where the value is another name. */
function isName(value: string, name: string): boolean {
  if (!/^[A-Za-z_.-]+$/.test(value) || !STEM.test(value)) return false;
  const words = wordsOf(value);
  return words === wordsOf(name) || /^[A-Z]+(?:_[A-Z]+)+$/.test(value) || words.startsWith('x ');
}

export function isSecretValue(whole: string, name: string, confidence: Confidence): boolean {
  const value = whole.slice(0, 200).trim();
  if (value.length < 3 || !/[^\0-/:-@[-`{-~]|^.{8}/.test(value)) return false;
  if (isPlaceholder(value) || KEYWORD.test(value) || PATH.test(value)) return false;
  if (isSentence(value) || isName(value, name)) return false;
  if (/^[~^]?\d+\.\d+\.\d+$/.test(value)) return false;
  if (/^[\d._]+$/.test(value))
    return /pass|pw|pin/i.test(name) ? value.length > 3 : confidence === 'sure' && value.length > 7;
  if (confidence === 'sure') return true;
  // Most things that are called a key are no secret, and those that are are long.
  return looksRandom(value) && (!/key/i.test(name) || /[A-Za-z\d+/]{16}|^[\da-f-]{36}$/.test(value));
}
