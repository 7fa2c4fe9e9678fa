// Adds to and takes from a JSON text by splicing, so that every other byte stays as the user wrote it.
import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { splitMark } from '#core/io/text.ts';
import type { HookTrace } from '#core/library/agent-settings.ts';
import type { Json } from '#shared/json.ts';

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, replacement = ''): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function isBlank(text: string | null): boolean {
  return !text?.trim();
}

/** The agents read plain JSON, so a comment or a trailing comma is a fault here too. */
function parse(text: string): Node {
  const errors: ParseError[] = [];
  // Padded, so that every offset is one in `text`.
  const root = parseTree(splitMark(text).rest.padStart(text.length), errors, { disallowComments: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    const fault = printParseErrorCode(first.error).replaceAll(/\B[A-Z]/g, ' $&');
    throw new Error(`This is not valid JSON: ${fault.toLowerCase()} on line ${line}.`);
  }
  if (root?.type !== 'object') throw new Error('This is not a JSON object.');
  return root;
}

/** The root, and as many of the objects on the way to the list, and the list, as there are. */
function containersOf(text: string, listAt: string[]): { last: Node; depth: number } {
  let last = parse(text);
  for (const [depth, key] of listAt.entries()) {
    // Of two equal keys, the last counts.
    const value = last.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
    if (!value) return { last, depth };
    const type = depth === listAt.length - 1 ? 'array' : 'object';
    if (value.type !== type)
      throw new Error(`"${listAt.slice(0, depth + 1).join('.')}" is not a JSON ${type}.`);
    last = value;
  }
  return { last, depth: listAt.length };
}

function holding(node: Node, command: string): Node | undefined {
  if (node.value === command) return node.parent?.parent;
  return node.children
    ?.values()
    .map((child) => holding(child, command))
    .find(Boolean);
}

/** The object that names the command, wherever in the list the user has moved it. */
function findHook(text: string | null, listAt: string[], command: string): { hook: Node; list: Node } | null {
  if (text === null || isBlank(text)) return null;
  const { last: list, depth } = containersOf(text, listAt);
  const hook = depth === listAt.length ? holding(list, command) : undefined;
  return hook && hook.offset > list.offset ? { hook, list } : null;
}

export function hasHook(text: string | null, listAt: string[], command: string): boolean {
  return findHook(text, listAt, command) !== null;
}

export function valueOf(text: string | null): Json {
  return text === null || isBlank(text) ? {} : getNodeValue(parse(text));
}

function indentAt(text: string, offset: number): string {
  return /^[\t ]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

/** Adds `entry` at the end of the list, where it changes no other hook's number. Null is a missing file. */
export function withEntry(
  original: string | null,
  listAt: string[],
  entry: Json,
): { text: string; trace: HookTrace } {
  const newline = original?.includes('\r\n') ? '\r\n' : '\n';
  const text =
    original === null || isBlank(original) ? `${splitMark(original ?? '').mark}{}${newline}` : original;
  const { last, depth } = containersOf(text, listAt);
  const [key, ...inner] = listAt.slice(depth);
  const value =
    key === undefined ? entry : inner.reduceRight<Json>((held, name) => ({ [name]: held }), [entry]);
  const unit = /^[\t ]+(?=")/m.exec(text)?.[0] ?? '  ';
  const member = (indent: string | null): string => {
    const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
    if (indent === null) return label + JSON.stringify(value);
    return `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', newline + indent);
  };

  const sibling = last.children?.at(-1);
  if (sibling) {
    const onOwnLine = text.slice(last.offset, sibling.offset).includes('\n');
    const added = `,${member(onOwnLine ? indentAt(text, sibling.offset) : null)}`;
    return { text: splice(text, endOf(sibling), endOf(sibling), added), trace: { depth } };
  }
  const outer = indentAt(text, last.offset);
  return {
    text: splice(text, last.offset + 1, endOf(last) - 1, member(outer + unit) + newline + outer),
    trace: {
      depth,
      empty: text.slice(last.offset, endOf(last)),
      ...(text !== original && { blank: original }),
    },
  };
}

function depthOf({ parent }: Node): number {
  return parent ? depthOf(parent) + Number(parent.type !== 'property') : 0;
}

/** Takes out a member, and the containers that were made for it and hold nothing else. */
function without(text: string, value: Node, list: Node, trace: HookTrace): string | null {
  const member = value.parent?.type === 'property' ? value.parent : value;
  const container = member.parent ?? member;
  const members = container.children ?? [];
  const index = members.indexOf(member);
  const [before, after] = [members[index - 1], members[index + 1]];
  // An entry's other keys, such as its matcher, mean nothing without its hooks.
  const isInEntry = container.type === 'object' && container.offset > list.offset;
  if (isInEntry || (members.length === 1 && depthOf(container) > trace.depth))
    return without(text, container, list, trace);
  if (before) return splice(text, endOf(before), endOf(member));
  if (after) return splice(text, member.offset, after.offset);
  if (trace.blank !== undefined) return trace.blank;
  return splice(
    text,
    container.offset,
    endOf(container),
    trace.empty ?? (container.type === 'array' ? '[]' : '{}'),
  );
}

/** Undoes `withEntry`, and keeps whatever else has changed since. Null is a missing file. */
export function withoutHook(
  text: string | null,
  listAt: string[],
  command: string,
  trace: HookTrace = { depth: 0 },
): string | null {
  const found = findHook(text, listAt, command);
  if (text === null || !found) return text;
  return withoutHook(without(text, found.hook, found.list, trace), listAt, command, trace);
}
