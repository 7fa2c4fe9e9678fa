// Which names tell of a secret.

/** After a `sure` name any value is taken for a secret, and after a `likely` one only a value that looks it. */
export type Confidence = 'sure' | 'likely';

/** Every telling name has one of these in it. */
export const STEM = /pass|pw|psk|secret|token|key|cred|auth|salt|pepper|mnemonic|sig|_pat\b|_pin\b/i;

function oneOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|')})`;
}

const KEY_KINDS = oneOf(`api access secret private priv account signing encryption encrypt master license
  licence auth app client consumer service subscription admin hmac jwt aes crypto shared preshared deploy`);
const TOKEN_KINDS = oneOf(
  'api access auth refresh bearer bot secret private personal oauth session security',
);
/** These match a name's words, each followed by a space. */
const SURE = new RegExp(
  String.raw`(?:pass ?(?:words?|wd|phrase|code)|secret|${KEY_KINDS} ?key|${TOKEN_KINDS} ?token|(?:require|master|store|key|ssh|db|user)pass|\b(?:db|database|mysql|pg|postgres|redis|mongo|smtp|mail|ftp|ldap|admin|root|user|auth|proxy|become|sudo|ssh|wifi|vault|bind) ?(?:pass|pwd?)|\bpsk|mnemonic) `,
  'g',
);
const LIKELY = new RegExp(
  String.raw`(?:token|\b(?:pass|pwd?|key|secrets|${KEY_KINDS} ?keys|${TOKEN_KINDS} tokens|credentials?|creds|auth|salt|pepper)|(?<=\w )(?:pat|pin)) `,
  'g',
);
/** After the telling word, these say that the value is only about the secret. */
const ABOUT = new RegExp(
  String.raw`\b${oneOf(`file(?:name)? path dir folder url uri endpoint host port name id arn ref type kind length len
  size count limit usage budget cost ttl timeout expir\\w* lifetime age days seconds ms time at interval header field
  param\\w* prefix suffix label placeholder prompt message msg text title hint description help error policy pattern
  regexp? format encoding algorithm alg method mode provider source store enabled required stdin command cmd helper
  env var version index list map class input reset min max strength location region user(?:name)? email domain
  issuer audience scope sock code fingerprint rounds ts js py`)}s? `,
);
/** These say the same when they come before it. */
const NO_SECRET = new RegExp(
  String.raw`^(?:is|has|use|show|hide|no|ask|max|min|num|old pwd)\b|\b${oneOf(`public pub publishable primary foreign
  sort partition cache idempotency storage object row routing group unique lookup page next continuation cancellation
  eos bos pad unk sep cls mask stop existing`)} (?:key|token|secret) `,
);
const MAX_LENGTH = 100;

/** Such as "db password " for `dbPassword2`. */
export function wordsOf(name: string): string {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return `${words.join(' ').toLowerCase()} `;
}

/** What follows the last match, or null if there is none. */
function after(pattern: RegExp, words: string): string | null {
  const last = [...words.matchAll(pattern)].at(-1);
  return last ? words.slice(last.index + last[0].length) : null;
}

/** Written as environment variables are. */
export function isInCapitals(name: string): boolean {
  return !/[a-z]/.test(name);
}

export function confidenceOf(name: string): Confidence | null {
  if (name.length > MAX_LENGTH || !STEM.test(name) || /^(?:(?:OLD)?PWD|[Kk]ey|PASS)$/.test(name)) return null;
  const words = wordsOf(name.slice(name.lastIndexOf('/') + 1));
  const sure = after(SURE, words);
  const rest = sure ?? after(LIKELY, words);
  if (rest === null || ABOUT.test(rest) || NO_SECRET.test(words)) return null;
  if (isInCapitals(name) && name.includes('_') && /\b(?:token|pass|pwd?) /.test(words)) return 'sure';
  // `API_KEY_PROD` is a key, while `apiKeyDialog` seldom is.
  const endsInSecret =
    /^(?:(?:key|token|base|value|data|prod\w*|dev|test|live|staging|old|new|confirm\w*) )*$/;
  return sure !== null && (endsInSecret.test(rest) || isInCapitals(name)) ? 'sure' : 'likely';
}
