// Named values that quotes, tags or a key of their own set apart.
import { endOf } from './finding.ts';
import { isInCapitals } from './names.ts';
import { enclosingAt, ifSecret, MARGIN, past, type Syntax } from './site.ts';
import { endAt, quotedValue, REACH, restOfLine, wordValue } from './value-ends.ts';

const SPACE = '[ \\t]{0,40}';
const TYPE = String.raw`(?::${SPACE}&?[\w.[\]<>|?' ]{1,40}?| (?:string|TEXT)|\[\d{0,4}\])`;
/** As in `= SecretStr(b"…")` and `= process.env.PASSWORD || "…"`. */
const WRAPPER = String.raw`(?:(?:new )?(?:[\w.]{0,20}(?:Secret\w{0,10}|String::from|Buffer\.from)|\[\]byte|Some)\(|[\w.]{1,60}${SPACE}(?:\|\||\?\?)${SPACE})?(?:[bru@$]|N)?`;
const BEFORE_QUOTE = new RegExp(
  String.raw`(?:["'\`]?[\])]?${SPACE}(?:${TYPE}?${SPACE}[:?]?=|:|=>|<-|\|\|=?|\?\?=?|(?<=[\])] )or )${SPACE}(?:(?<=[=:])\r?\n${SPACE}(?!"{3}|'{3}))?${WRAPPER})(?=["'\`])`,
  'y',
);
/** `define('DB_PASSWORD', '…')`, `setPassword("…")` and `#define PASSWORD "…"`. */
const AS_ARGUMENT = /(?:["'], ?(?:default=)?|\(| {1,40})(?=["'])/y;

const MORE_LINES = /[^"'\f=]*={0,2}\s{0,2}/y;

export const quotedAssignment: Syntax = (site) => {
  const { text, before, name } = site;
  const assigned = past(site, BEFORE_QUOTE);
  const at = assigned ?? past(site, AS_ARGUMENT);
  if (at === null) return null;
  // In `input("Password: ")` the quote closes a string, and `ok ? "token" : "none"` assigns nothing.
  const closesName = /["']/.test(text.charAt(site.at)) && before.endsWith(text.charAt(site.at));
  if ((!closesName && text[at] === enclosingAt(site, at)) || /\? ["']?$|case ["']?$/.test(before)) return [];
  const value = quotedValue(text, at);
  if (assigned === null) {
    const isSetter = text[site.at] === '(' && /(?:^|\.)(?:set|with|password$)/i.test(name);
    const isSetting = closesName
      ? /(?:define|env|environ\.get|ENV\.fetch|set\w*|put|add\w*|header|fill)\(["']#?$/i.test(before)
      : text[site.at] === ' ' && (isInCapitals(name) || MARGIN.test(before));
    if (isSetter || isSetting) return ifSecret(site, value);
    if (text[site.at] === ' ') return null;
    return closesName && /^[A-Z_]+$|-/.test(name) ? ifSecret(site, value, 'likely') : [];
  }
  const isVariable = isInCapitals(name) && at === site.at + 1;
  if (isVariable && text[value.end] !== text[at]) {
    // An environment file's quotes may run over lines.
    const end = endOf(MORE_LINES, text, value.end);
    if (end === text.length || text[end] === text[at]) value.end = end;
  }
  return ifSecret(site, value, isVariable ? 'sure' : site.confidence);
};

const PAIRED_VALUE = new RegExp(
  String.raw`["']?(?:<\/\w{1,20}>|(?: \w{1,20}="[^"\n]{0,60}"){0,3}>?|,| \{(?:\s{1,20}(?:type|description|sensitive) [^\n]{1,200}){0,3})(?:\s|\d{1,7}[\t→]|\+ ){0,100}(?:<(?:value|string)>|["']?(?:\w{0,9}Value|value|default)["']?${SPACE}[:=]${SPACE})`,
  'y',
);

/** `name: DB_PASSWORD` and then `value: …`, in YAML, XML or code. */
export const nameValuePair: Syntax = (site) => {
  const { text, before } = site;
  const at = /(?:name|key|variable)["']?(?: *[:=] *["']?|>| ")$/i.test(before)
    ? past(site, PAIRED_VALUE)
    : null;
  if (at === null) return null;
  const confidence = isInCapitals(site.name) ? 'sure' : site.confidence;
  if (text[at - 1] === '>') return ifSecret(site, { start: at, end: endAt(text, at, '<', '') }, confidence);
  if (text[at - 1] === '=' || /["']/.test(text.charAt(at)))
    return ifSecret(site, wordValue(text, at, ''), confidence);
  return ifSecret(site, restOfLine(text, at, ''), confidence);
};

const TAG_END = /"?(?: [\w:]{1,30}="[^"\n]{0,100}"){0,5}>\s{0,100}(?:<!\[CDATA\[)?/y;

export const xmlElement: Syntax = (site) => {
  const { text, before } = site;
  const start = /<(?:\w+:)?$|<\w+ (?:name|key)="$/.test(before) ? past(site, TAG_END) : null;
  if (start === null) return null;
  const isData = text[start - 1] === '[';
  const line = text.slice(start, endAt(text, start, isData ? '' : '<', ''));
  const end = start + (isData ? line.split(']]>', 1).join() : line.trimEnd()).length;
  // Without an end tag it is a hole in a usage line, as in `login <password>`.
  return end > start + 2 * REACH || /^\s*(?:<\/|\]\]>)/.test(text.slice(end, end + 100))
    ? ifSecret(site, { start, end })
    : [];
};
