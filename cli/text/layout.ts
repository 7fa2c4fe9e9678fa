import { visibleText } from '#shared/visible-text.ts';

export interface Column<Row> {
  heading: string;
  cell(row: Row): string;
  right?: boolean;
}

const DOUBLE_WIDTH =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/gu;

/** In terminal cells. */
function widthOf(text: string): number {
  return text.replace(DOUBLE_WIDTH, '..').replace(/\p{M}/gu, '').replace(/./gsu, '.').length;
}

function pad(text: string, width: number, right = false): string {
  const space = ' '.repeat(width - widthOf(text));
  return right ? space + text : text + space;
}

/** Keeps an agent's text from starting a line of its own. */
export function inline(text: string): string {
  return visibleText(text).replace(/[\n\t]/g, ' ');
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

/** Joins what is there, a line each. */
export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A heading with its body indented, or nothing when there is no body. */
export function section(heading: string, body: string | false | null | undefined): string {
  return body ? `${inline(heading)}\n${indent(body)}` : '';
}

/** A column with nothing in it is left out. */
export function table<Row>(rows: Row[], columns: Column<Row>[]): string {
  const padded = columns.flatMap(({ heading, cell, right }) => {
    const cells = rows.map((row) => inline(cell(row)));
    const width = cells.reduce((widest, text) => Math.max(widest, widthOf(text)), heading.length);
    return cells.some(Boolean) ? [[heading, ...cells].map((text) => pad(text, width, right))] : [];
  });
  const line = (index: number): string => padded.map((column) => column[index]).join('  ');
  return Array.from({ length: rows.length + 1 }, (_, index) => line(index).trimEnd()).join('\n');
}

/** Labels with their values aligned. A missing value leaves out its label. */
export function labelled(pairs: [label: string, value: string | false | null | undefined][]): string {
  const present = pairs.flatMap(([label, value]) => (value ? [{ label: inline(label), value }] : []));
  const width = Math.max(0, ...present.map(({ label }) => widthOf(label))) + 2;
  return present
    .map(({ label, value }) => pad(label, width) + value.replaceAll('\n', `\n${' '.repeat(width)}`))
    .join('\n');
}
