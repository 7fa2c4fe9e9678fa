// Named values without quotes. These are the ones that can be mistaken for code or prose.
import { isCode } from './code.ts';
import type { Span } from './finding.ts';
import { isInCapitals } from './names.ts';
import { enclosingAt, ifSecret, MARGIN, past, type Site, type Syntax } from './site.ts';
import {
  endAt,
  indentedLines,
  lineAfter,
  lineEnd,
  quotedValue,
  restOfLine,
  wordValue,
} from './value-ends.ts';
import { isSecretValue } from './values.ts';

const EQUALS = /(?:=(?![=> \t])|%3D)/iy;
const SETS_VARIABLE = /(?:\b(?:export|set)|\s-e|--env) +$/;
/** After a variable's value in a shell: the command, or more variables. */
const COMMAND_FOLLOWS =
  /^[ \t]+(?:[#;&|\\<>]|\w+=|\.{0,2}\/|(?:sudo|npm|npx|node|yarn|pnpm|python3?|uv|go|cargo|make|docker|psql|pg_\w+|mysql|curl|git|bash|sh|bundle|rails|java|php)\b|.* --?[a-z])/;

/** `NAME=value`, where what comes before the name tells which character ends the value. */
export const tightAssignment: Syntax = (site) => {
  const { text, before, name } = site;
  const start = past(site, EQUALS);
  if (start === null) return null;
  if (name.startsWith('-') && text[site.at - name.length - 1] === '\v')
    return ifSecret(site, { start, end: lineEnd(text, start) }, 'sure');
  const enclosing = enclosingAt(site, start);
  const upTo = (stops: string): Span => ({ start, end: endAt(text, start, stops, enclosing) });
  const rest = lineAfter(text, start);
  const isSetting = isInCapitals(name) || /^(?:-|_auth|Pwd)/.test(name) || SETS_VARIABLE.test(before);
  const startsLine = MARGIN.test(before);
  // Such as `t.token=e` in code without spaces.
  if (!isSetting && !enclosing && /^(?:\w|this|self)\./.test(name)) return [];
  const confidence = isSetting && !/^-*key$/i.test(name) ? 'sure' : site.confidence;

  if (/[?&]$|&amp;$/.test(before)) {
    const stops = before.includes('](') ? ' \t&)' : ' \t&"<>';
    return ifSecret(site, upTo(stops), /token$/i.test(name) ? 'sure' : confidence);
  }
  if ((/; ?(?:\w+ )?$/.test(before) && before.includes('=')) || /^[^;]*;[A-Z][\w ]+=/.test(rest)) {
    const braced = /^\{(?:[^}]|\}\})*[^\w}](?:[^}]|\}\})*\}/.exec(rest)?.[0];
    if (braced) return [{ start: start + 1, end: start + braced.length - 1 }];
    if (!isInCapitals(name) || !before.endsWith(' '))
      return ifSecret(site, upTo(';'), /^pwd$/i.test(name) ? 'sure' : confidence);
  }
  if (rest.startsWith('\\"') || /^[{`]/.test(rest)) return [];
  if (
    !isSetting &&
    !enclosing &&
    isCode(rest) &&
    (/[(,{]\s*$/.test(before) || /[,;([)]|^[\w$]+\.[\w$.]+$/.test(rest))
  )
    return [];
  if (/^[^&\s]*&\w+=/.test(rest) && !isInCapitals(name)) return ifSecret(site, upTo(' \t&'), confidence);

  const isWhole = enclosing ? before.endsWith(enclosing) || before.endsWith('\\n') : startsLine;
  const value = rest.slice(0, endAt(rest, 0, '', enclosing));
  const hasMore = COMMAND_FOLLOWS.test(value.replace(/^\S*/, '')) || name.startsWith('--');
  return ifSecret(
    site,
    isWhole && !hasMore ? restOfLine(text, start, enclosing) : wordValue(text, start, enclosing),
    confidence,
  );
};

const SEPARATOR = /["']?\*{0,2}[ \t]{0,40}(?::(?![:=/])|[:?]?=(?![=>~]))(?:\*\*(?= ))?[ \t]{0,40}/y;
const BLOCK_SCALAR = /^[|>][+\d-]{0,2}[ \t]*(?:#.*)?$/;

/** `name: value` and `name = value`, as YAML, INI and properties have it, but also code and prose. */
export const spacedAssignment: Syntax = (site) => {
  const { text, before, name } = site;
  const start = past(site, SEPARATOR);
  if (start === null) return null;
  const rest = lineAfter(text, start);
  const enclosing = enclosingAt(site, start);
  if (before.endsWith('${'))
    return ifSecret(
      site,
      { start: start + Number(/^[-=]/.test(rest)), end: endAt(text, start, '}', '') },
      rest.startsWith('?') ? 'likely' : site.confidence,
    );

  const startsLine = MARGIN.test(before.replace(/["']$/, ''));
  if (startsLine && (rest === '' || BLOCK_SCALAR.test(rest)))
    return block(site, lineEnd(text, start), rest !== '');
  // In YAML, `DB_PASSWORD: what(ever)` is no call, and `password: my_secret` no variable.
  const isYaml =
    startsLine &&
    text[site.at] === ':' &&
    (isInCapitals(name) ? !/[,;{(]$|[.=]|^\w+\[/.test(rest) : /^[a-z]\w*$/.test(rest));
  if ((!isYaml && isCode(rest)) || rest.startsWith('\\') || /^(?:self|this)\./.test(name)) return [];
  const isHeader = enclosing !== '' && before.endsWith(enclosing) && name.includes('-');
  if (isHeader || (startsLine && text[start - 1] !== ':')) {
    const isVariable =
      isInCapitals(name) &&
      name.includes('_') &&
      !name.endsWith('KEY') &&
      !text.slice(site.at, start).includes('=');
    const value = restOfLine(text, start, enclosing);
    const isNumberInCode = /^\d[\w.]{0,12}[,;](?:$| \/\/)/.test(rest);
    const spans = isNumberInCode ? [] : ifSecret(site, value, isVariable ? 'sure' : site.confidence);
    if (spans.length > 0 || site.confidence === 'sure') return spans;
  }
  return inProse(site, start, enclosing);
};

/** In the middle of a line only one word is the value, and it must look like a secret. */
function inProse(site: Site, start: number, enclosing: string): Span[] {
  const { text, name } = site;
  const word = /^[^\0- ]*/.exec(lineAfter(text, start))?.[0] ?? '';
  const isPlain = /^[\w$]+(?:\.[\w$]+)*[.,;)}]*$/.test(word);
  if (!isPlain && (/[^\w\s]{2}\w+[.(]|\w\(.*[,;]|[=:].*[,;{]./.test(word) || /^["'`\\]/.test(word)))
    return [];
  if (
    !isSecretValue(
      word.replace(/[.,;)}]+$/, ''),
      name,
      isInCapitals(name) && name.includes('_') ? site.confidence : 'likely',
    )
  )
    return [];
  const { end } = wordValue(text, start, enclosing);
  return [{ start, end: end - Number(/[,}]/.test(text.charAt(end - 1))) }];
}

/** YAML's value on the lines below its key: a block scalar, a list, or one word. */
function block(site: Site, at: number, isScalar: boolean): Span[] {
  const { text, before, name } = site;
  const column = before.length;
  const below = text.slice(at, at + 400);
  if (!isScalar && !/^\s+(?:- |[^\s:]+[ \t]*(?:[\n\v\f\r]|$))/.test(below)) return [];
  const lines = indentedLines(text, at, column);
  if (isScalar)
    return lines[0] && ifSecret(site, lines[0], isInCapitals(name) ? 'sure' : site.confidence).length > 0
      ? lines
      : [];
  return lines.flatMap(({ start, end }) => {
    const from = start + (text.startsWith('- ', start) ? 2 : 0);
    return isCode(text.slice(from, end)) ? [] : ifSecret(site, wordValue(text, from, ''), 'likely');
  });
}

const GAP = /(?:[ \t]{1,40}(?:\\\n[ \t]{0,40})?|\v)(?=[^\0- =:&<>-])/y;
/** Commands and files in which a space is all that parts a name from its value. */
const SETS =
  /(?:\b(?:ENV|ARG|setx?|setenv|SetEnv|SET)|\bset -\w+|\b(?:machine|login) +\S+)[ \t\v]+(?:\/\/\S+:)?$/;

export const argument: Syntax = (site) => {
  const { text, before, name } = site;
  const start = past(site, GAP);
  if (start === null) return null;
  const enclosing = enclosingAt(site, start);
  const rest = lineAfter(text, start);
  if (rest.startsWith('|'))
    return before.includes('|') && rest[1] === ' ' ? inProse(site, start + 2, '') : [];
  const isFlag = /^--?[A-Za-z]/.test(name) && !/^-*(?:key|auth)$/.test(name);
  if (isFlag) {
    // Help texts have `--password PASSWORD` and `--token to sign in`.
    if (/^(?:[A-Z_]+\b(?![^\s,\]])|\[|(?:to|is|or|and|for|the|with|flag|options?|argument)\b)/.test(rest))
      return [];
    return ifSecret(
      site,
      wordValue(text, start, enclosing),
      /token$|pass$|pwd$/i.test(name) ? 'sure' : site.confidence,
    );
  }
  if (text[start - 1] === '\v') return [];
  if (SETS.test(before) && !/^(?:to|in|for|and|as|is|on)\b/.test(rest))
    return ifSecret(
      site,
      /ENV +$/.test(before) && !/^["']/.test(rest)
        ? restOfLine(text, start, enclosing)
        : wordValue(text, start, enclosing),
      isInCapitals(name) ? 'sure' : site.confidence,
    );
  if (MARGIN.test(before) && /^\S+$/.test(rest) && site.confidence === 'sure') {
    const isDirective =
      /^(?:requirepass|masterauth|bindpw|rootpw)$/.test(name) ||
      /(?:login|machine) +\S+\s+$/.test(text.slice(Math.max(0, site.at - 100), site.at - name.length));
    return isCode(rest) ? [] : ifSecret(site, wordValue(text, start, ''), isDirective ? 'sure' : 'likely');
  }
  const verb = /^(?:for \S+ )?(?:is|was|to):? +/.exec(rest)?.[0];
  if (!verb) return [];
  const at = start + verb.length;
  return /["'`]/.test(text.charAt(at))
    ? ifSecret(site, quotedValue(text, at), 'likely')
    : inProse(site, at, enclosing);
};
