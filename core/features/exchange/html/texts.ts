// How an agent's Markdown, code and diffs are drawn.
import { createContext, Script } from 'node:vm';
import type { Element, Root, RootContent } from 'hast';
import { common, createLowlight } from 'lowlight';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import remarkRehype from 'remark-rehype';
import { unified } from 'unified';
import { diffLines } from '#shared/diff-lines.ts';
import { plural } from '#shared/format.ts';
import type { Json } from '#shared/json.ts';
import { visibleText } from '#shared/visible-text.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { element, type Content } from './markup.ts';

/** What is longer is a dump rather than prose. */
const MAX_PARSED_LENGTH = 40_000;
/** Prose takes milliseconds, but a few thousand nested marks take minutes. */
const MAX_PARSING_MS = 1000;
/** A browser stalls on much more. */
const MAX_SHOWN_LENGTH = 1_000_000;
/** A browser flattens a page that is nested much deeper. */
const MAX_DEPTH = 100;
const PLAIN_TAGS = new Set('p br hr em strong del sup code blockquote ul li table thead tbody tr'.split(' '));
/** A mask would be read as a rule or as emphasis, so a noncharacter stands in for its asterisks. */
const [MASK, STAND_IN] = [/\*{5,}/g, '\ufdd0'];

const lowlight = createLowlight(common);
const parser = unified().use(remarkParse).use(remarkGfm).use(remarkRehype, { allowDangerousHtml: true });

const [timed, timedScope] = [new Script('parse()'), createContext({})];

/** Undefined for a text that is too long, too slow or too deep to parse. Only a script can be given a time limit. */
function parsed(text: string, parse: () => Root): Root | undefined {
  if (text.length > MAX_PARSED_LENGTH) return undefined;
  try {
    return timed.runInContext(Object.assign(timedScope, { parse }), { timeout: MAX_PARSING_MS }) as Root;
  } catch (error) {
    if (
      error instanceof RangeError ||
      (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
    )
      return undefined;
    throw error;
  }
}

function limited(text: string, draw: (shown: string) => Content): Content {
  const over = text.length - MAX_SHOWN_LENGTH;
  const note = over > 0 && element('p.note', `Left out: ${plural(over, 'more character')}.`);
  return [draw(text.slice(0, MAX_SHOWN_LENGTH)), note];
}

function coloured(node: RootContent): Content {
  if (node.type !== 'element') return node.type === 'text' && node.value;
  return element('span', node.children.map(coloured), {
    class: [node.properties.className].flat().join(' '),
  });
}

export function typedText(text: string): Content {
  return text !== '' && limited(text, (shown) => element('div.typed', shown, { dir: 'auto' }));
}

/** It scrolls when it is long, so the keyboard must reach it. */
export function codeBlock(text: string, language = ''): Content {
  return limited(text.replace(/\r?\n$/, ''), (shown) => {
    const tree = lowlight.registered(language) && parsed(shown, () => lowlight.highlight(language, shown));
    const content = tree ? tree.children.map(coloured) : shown;
    return element('pre', element('code', content), { tabindex: '0' });
  });
}

export function valueBlock(value: Json): Content {
  return typeof value === 'string' ? codeBlock(value) : codeBlock(JSON.stringify(value, null, 2), 'json');
}

export function diffBlock(diff: string): Content {
  return limited(diff, (shown) => {
    const lines = diffLines(shown).map(({ kind, text, number }) =>
      element(`div.${kind}`, [element('span', String(number ?? '')), element('span', visibleText(text))]),
    );
    return element('div.diff', lines, { tabindex: '0' });
  });
}

function isTooDeep(node: Root | RootContent, depth = 0): boolean {
  return (
    depth > MAX_DEPTH || ('children' in node && node.children.some((child) => isTooDeep(child, depth + 1)))
  );
}

function textIn(node: RootContent): string {
  return node.type === 'element' ? node.children.map(textIn).join('') : 'value' in node ? node.value : '';
}

/** Tags are picked from a list, and a link or an image becomes text. */
function drawn(node: RootContent, clean: (text: string) => string): Content {
  if (node.type !== 'element') return clean(textIn(node));
  const { tagName, properties } = node;
  const property = (name: string): string => clean(String(properties[name] ?? ''));
  const inner = (): Content => node.children.map((child) => drawn(child, clean));
  switch (tagName) {
    case 'a': {
      const address = property('href');
      const isTold = address.startsWith('#') || address.endsWith(clean(textIn(node)));
      return [inner(), !isTold && element('span.muted', ` (${address})`)];
    }
    case 'img':
      return element(
        'span.muted',
        `[image: ${[property('alt'), property('src')].filter(Boolean).join(', ')}]`,
      );
    case 'input':
      return properties.checked ? '☑' : '☐';
    case 'pre': {
      const { className } = (node.children[0] as Element).properties;
      return codeBlock(clean(textIn(node)), /^language-(.+)/.exec(String(className))?.[1]);
    }
    case 'table':
      return element('div.table', element('table', inner()), { tabindex: '0' });
    case 'th':
    case 'td':
      return element(textIn(node) ? tagName : 'td', inner(), { class: property('align') || undefined });
    case 'ol':
      return element('ol', inner(), { start: property('start') || undefined });
    default:
      // A message's headings are no part of the page's outline.
      if (/^h\d$/.test(tagName)) return element('p.heading', inner());
      return PLAIN_TAGS.has(tagName) ? element(tagName, inner()) : inner();
  }
}

/** `text` has been masked, but an escape or an entity may have hidden a secret that parsing brings out. */
export function markdownBlock(text: string, redactor: Redactor): Content {
  const hasEscapes = /[\\&]/.test(text);
  const clean = (part: string): string => {
    const restored = part.replaceAll(STAND_IN, '*').replaceAll(encodeURI(STAND_IN), '*');
    return hasEscapes ? redactor.value(restored) : restored;
  };
  const source = redactor.masks ? text.replace(MASK, (mask) => STAND_IN.repeat(mask.length)) : text;
  const tree = parsed(source, () => parser.runSync(parser.parse(source)));
  if (!tree || isTooDeep(tree)) return typedText(text);
  return element(
    'div.markdown',
    tree.children.map((node) => drawn(node, clean)),
    { dir: 'auto' },
  );
}
