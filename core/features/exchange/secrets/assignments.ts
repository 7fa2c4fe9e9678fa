// Values with a telling name, in plain text: configuration, commands, connection strings and source code.
import { argument, spacedAssignment, tightAssignment } from './bare-values.ts';
import { nameValuePair, quotedAssignment, xmlElement } from './delimited-values.ts';
import type { Finding, Span } from './finding.ts';
import { confidenceOf, STEM } from './names.ts';
import type { Site } from './site.ts';
import { lineBefore, REACH } from './value-ends.ts';

const NAME_END = new RegExp(String.raw`(?:${STEM.source})[\w.-]{0,100}(?<![.-])`, 'gi');
/** A name may directly follow an escaped line break or a terminal's colour code. */
const NAME_START = /(?<=((?:(?!(?<=\\)[nrt]|(?<=\[[\d;]{1,20})[\d;m]|(?<=\[)\d{1,3}[;m])[\w.-]){0,60}))/y;

function valueAt(site: Site): Span[] {
  return (
    nameValuePair(site) ??
    xmlElement(site) ??
    quotedAssignment(site) ??
    tightAssignment(site) ??
    spacedAssignment(site) ??
    argument(site) ??
    []
  );
}

export function* assignments(text: string): Generator<Finding> {
  const names = new RegExp(NAME_END);
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const at = names.lastIndex;
    NAME_START.lastIndex = match.index;
    const name = (NAME_START.exec(text)?.[1] ?? '') + match[0];
    const isParameter =
      /^(?:key|sig|(?:X-\w+-)?[Ss]ignature)$/.test(name) && /[?&]/.test(text.charAt(at - name.length - 1));
    // A test that passed is reported as `PASS: name`.
    const confidence =
      text.startsWith('PASS=', at - name.length) || isParameter ? 'likely' : confidenceOf(name);
    if (!confidence) continue;
    const site = { text, name, confidence, at, before: lineBefore(text, at - name.length) };
    // Only a secret is read to its end, and the search goes on from there. So no text is read again and again.
    let spans = valueAt({ ...site, text: text.slice(0, at + 3 * REACH) });
    if ((spans.at(-1)?.end ?? 0) > at + 2 * REACH)
      spans = [spans, valueAt(site)].findLast((each) => each.length > 0) ?? [];
    const last = spans.at(-1);
    if (!last) continue;
    yield { kind: 'Named secret', spans };
    names.lastIndex = Math.max(at, last.end);
  }
}
