// One page that holds no script, and whose policy lets it load nothing.
import { hash } from 'node:crypto';
import { readSpender } from '#core/features/usage/report.ts';
import { subagentsOf } from '#core/library/read/kept-history.ts';
import type { OpenLine } from '#core/library/read/line.ts';
import { countSteps, readOutlineMarks } from '#core/library/read/outline.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import { readLineSums, readSessionSums } from '#core/library/read/usage-sums.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import { shortPath } from '#shared/conversation/tool-line.ts';
import { plural } from '#shared/format.ts';
import { markedCost, markedTokens } from '#shared/usage-text.ts';
import type { ExportContext, ExportTarget } from '../selection.ts';
import { conversation, lineOf } from './conversation.ts';
import { element, htmlOf, streamed, type Content } from './markup.ts';
import { outlineItems } from './outline.ts';
import { STYLE } from './style.ts';

const POLICY = `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; img-src data:; base-uri 'none'; form-action 'none'`;
/** The style sheet hides rows by which of these is checked. */
const FILTERS = { all: 'All', talk: 'Hide tools', prompts: 'Prompts', errors: 'Errors' };

/** Without what another target already holds: its steps and its subagents. */
function outermost({ library }: ExportContext, targets: ExportTarget[]): ExportTarget[] {
  const whole = new Set(targets.flatMap(({ session, checkpoint }) => (checkpoint ? [] : session.id)));
  const below = ({ session }: ExportTarget): string[] =>
    subagentsOf(library, session).flatMap((child) => [child.id, ...below({ session: child })]);
  const inside = new Set(targets.filter(({ checkpoint }) => !checkpoint).flatMap(below));
  return targets.filter(
    ({ session, checkpoint }) => !inside.has(session.id) && !(checkpoint && whole.has(session.id)),
  );
}

function headingOf({ redactor }: ExportContext, { session }: ExportTarget): string {
  return redactor.value(titleOf(session));
}

function factsOf(
  { library, sources, redactor }: ExportContext,
  { session, checkpoint }: ExportTarget,
  line: OpenLine,
): Content {
  const { project, branch, model } = redactor.value({
    project: session.project,
    branch: session.branch,
    model: session.model,
  });
  const sums = checkpoint
    ? readLineSums(library, line, 0, checkpoint.position)
    : readSessionSums(library, session);
  const spending = readSpender(library)(sums);
  // The reader may be in any time zone.
  const began = new Date(session.startedAt ?? NaN).toJSON()?.replace(/T(..:..).*/, ' $1 UTC');
  const facts = [
    sourceNamed(sources, session.source).label,
    model,
    project && shortPath(project, null).name,
    branch,
    began,
    plural(checkpoint ? countSteps(library, line, 0, checkpoint.position) : session.checkpointCount, 'step'),
    checkpoint && `up to step ${checkpoint.step ?? checkpoint.position}`,
    spending.responses > 0 && `${markedTokens(spending.usage)} tokens`,
    spending.cost !== null && `${markedCost(spending)} estimated`,
  ];
  return element('p.about', facts.filter(Boolean).join(' · '));
}

function* section(
  context: ExportContext,
  target: ExportTarget,
  number: number,
  heading: string,
): Generator<Content> {
  const line = lineOf(context, target);
  yield element('header', [
    element(heading, headingOf(context, target), { dir: 'auto' }),
    factsOf(context, target, line),
  ]);
  if (readOutlineMarks(context.library, line).length > 0) {
    const label = heading === 'h1' ? 'Outline' : `Outline of session ${number}`;
    yield* streamed('nav.outline', streamed('ol', outlineItems(context, line, `s${number}`)), {
      'aria-label': label,
    });
  }
  yield* streamed('div.rows', conversation(context, target, `s${number}`));
}

function* sections(context: ExportContext, targets: ExportTarget[], title: string): Generator<Content> {
  const isAlone = targets.length === 1;
  if (!isAlone) {
    const links = targets.map((target, index) =>
      element('li', element('a', headingOf(context, target), { href: `#s${index + 1}` })),
    );
    yield element('nav.sessions', [element('h1', title), element('ol', links)], { 'aria-label': 'Sessions' });
  }
  for (const [index, target] of targets.entries())
    yield* streamed('section', section(context, target, index + 1, isAlone ? 'h1' : 'h2'), {
      id: `s${index + 1}`,
    });
}

function controls(): Content {
  const filters = Object.entries(FILTERS).map(([name, label]) =>
    element('label', [
      element('input', null, { type: 'radio', name: 'show', id: `show-${name}`, checked: name === 'all' }),
      label,
    ]),
  );
  return element('header.controls', [
    element('div', filters, { role: 'radiogroup', 'aria-label': 'Show' }),
    element('label', [element('input', null, { type: 'checkbox', id: 'unfold' }), 'Unfold all']),
  ]);
}

function* page(context: ExportContext, given: ExportTarget[]): Generator<Content> {
  const targets = outermost(context, given);
  const [first, another] = targets;
  const title = first && !another ? headingOf(context, first) : plural(targets.length, 'session');
  const masked =
    context.redactor.masks && ' Likely secrets were replaced with asterisks, and pictures were left out.';
  yield element('head', [
    element('meta', null, { charset: 'utf-8' }),
    element('meta', null, { 'http-equiv': 'Content-Security-Policy', content: POLICY }),
    element('meta', null, { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    // Else a phone makes links of numbers and addresses.
    element('meta', null, { name: 'format-detection', content: 'telephone=no, email=no, address=no' }),
    element('title', title),
    element('style', { html: STYLE }),
  ]);
  yield controls();
  yield* streamed('main', sections(context, targets, title));
  yield element('footer', ['Exported from Stepback.', masked]);
}

export function* htmlChunks(context: ExportContext, targets: ExportTarget[]): Generator<string> {
  yield '<!doctype html>\n';
  for (const part of streamed('html', page(context, targets), { lang: 'en' })) yield htmlOf(part);
}
