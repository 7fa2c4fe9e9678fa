// Draws the rows of `shared/conversation/`. Their steps have been masked, so whatever is cut short here is too.
import { asEdited, editOf } from '#shared/conversation/edits.ts';
import type { StepEntry, ToolUse } from '#shared/conversation/entries.ts';
import { backgroundText, durationText, inheritedText, readsText } from '#shared/conversation/row-text.ts';
import { hasFailed, isPrompt, isSaid, type Row } from '#shared/conversation/rows.ts';
import { shortPath, toolLine, type ShortPath } from '#shared/conversation/tool-line.ts';
import { inWords } from '#shared/in-words.ts';
import { itemLabel } from '#shared/item-text.ts';
import type { Json } from '#shared/json.ts';
import type {
  Attachment,
  EventItem,
  MessageItem,
  Plan,
  ToolAction,
  ToolResultItem,
} from '#shared/model/item.ts';
import { oneLine, visibleText } from '#shared/visible-text.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { element, type Content } from './markup.ts';
import { codeBlock, diffBlock, markdownBlock, typedText, valueBlock } from './texts.ts';

const PREVIEW_LENGTH = 200;
/** SVG is left out: it is a document, with links and styles of its own. */
const RASTER_TYPE = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;
const OUTCOMES = { ok: '✓', unknown: '', error: '✕ failed', denied: 'denied', none: 'no result' };
const PLAN_MARKS = { pending: '☐', active: '▶', done: '☑' };

export interface Drawing {
  redactor: Redactor;
  /** The folder that paths are relative to. */
  project: string | null;
  /** Who gives the prompts. */
  asker: string;
  edits: Map<string, Json>;
}

/** The line of a fold. `preview` gives way on a narrow screen, and `facts` stay. */
export function summary(label: Content, preview?: Content, facts?: Content): Content {
  return element('summary', [
    element('span.label', label),
    ' ',
    element('span.preview', preview),
    ' ',
    facts,
  ]);
}

export function fold(classes: string, line: Content, body: Content, open = false): Content {
  return element(`details.${classes}`, [line, element('div.body', body)], { open });
}

function attachments({ redactor }: Drawing, all: Attachment[] = []): Content {
  return all.map(({ type, name, mediaType = '', base64, location }) =>
    // No mask reaches what a picture shows.
    base64 && RASTER_TYPE.test(mediaType) && !redactor.masks
      ? element('img', null, { src: `data:${mediaType};base64,${base64}`, alt: name || 'Attachment' })
      : element(
          'p.note',
          `[${oneLine([name ?? type, mediaType, location].filter(Boolean).join(', '), 400)}]`,
        ),
  );
}

function pathText({ folder, name }: ShortPath): Content {
  return element('span.path', [folder && element('span.folder', folder), element('span.name', name)]);
}

function actionBody({ project }: Drawing, action: ToolAction): Content {
  const place = (path: string): Content => element('p.file', Object.values(shortPath(path, project)));
  switch (action.type) {
    case 'shell':
      return [
        codeBlock(visibleText(action.command), 'bash'),
        action.cwd && action.cwd !== project && place(action.cwd),
      ];
    case 'script':
      return codeBlock(visibleText(action.code), action.language);
    case 'read':
      return place(action.path);
    case 'edit':
      return action.files.map(({ path, diff }) => [place(path), diffBlock(diff)]);
  }
}

function planBody({ redactor }: Drawing, { text, steps }: Plan): Content {
  const lines = steps.map((step) => `${PLAN_MARKS[step.status]} ${step.text}`);
  return [text && markdownBlock(text, redactor), typedText(lines.join('\n'))];
}

function resultBody(drawing: Drawing, { text, data, attachments: attached }: ToolResultItem): Content {
  const output = text || data;
  if (!output && !attached?.length && data === undefined) return element('p.note', 'No output');
  return element('div.output', [output !== undefined && valueBlock(output), attachments(drawing, attached)]);
}

function toolRow(drawing: Drawing, use: ToolUse, inside = false): Content {
  const edited = editOf(use, drawing.edits);
  const line = asEdited(toolLine(use, drawing.project), edited);
  const { verb, subject, paths, outcome, exitCode, change } = line;
  const facts = [
    edited !== undefined && element('span.marks', 'edited'),
    change && [element('span.plus', `+${change.added}`), element('span.minus', `−${change.removed}`)],
    [exitCode && `exit ${exitCode}`, durationText(line)].map((fact) => (fact ? element('span', fact) : null)),
    element(`span.outcome.${outcome}`, OUTCOMES[outcome]),
  ].flat();
  const { call, results } = use;
  const action = results.at(-1)?.action ?? call?.action;
  const recorded = action ? actionBody(drawing, action) : call?.plan && planBody(drawing, call.plan);
  const readable =
    edited === undefined ? recorded : [element('p.note', 'Approved with this edit'), valueBlock(edited)];
  const given = call && valueBlock(call.arguments);
  return fold(
    `tool${inside ? '.inside' : ''}${hasFailed(use) ? '.failed' : ''}`,
    summary(
      verb,
      subject ? element('span.subject', subject) : paths.map(pathText),
      element(
        'span.facts',
        facts.map((fact) => fact && [fact, ' ']),
      ),
    ),
    [
      readable ?? given,
      results.map((result) => resultBody(drawing, result)),
      readable &&
        given &&
        fold('more', summary(edited === undefined ? 'Arguments' : 'The agent asked for'), given),
    ],
    hasFailed(use),
  );
}

function eventRow({ name, level, text = '', data }: EventItem): Content {
  const body = [text && codeBlock(text), data !== undefined && valueBlock(data)];
  const classes = { info: 'quiet', warning: 'warning', error: 'failed' }[level];
  const label = level === 'info' ? name : `⚠ ${name}`;
  if (!text && data === undefined) return element(`p.bare.${classes}`, label);
  return fold(classes, summary(label, inWords(text, PREVIEW_LENGTH)), body, level === 'error');
}

function messageRow(drawing: Drawing, message: MessageItem, id?: string, continues = false): Content {
  const typed: boolean = isPrompt(message);
  const body = [
    !continues && message.author && element('p.author', message.author),
    typed ? typedText(message.text) : markdownBlock(message.text, drawing.redactor),
    attachments(drawing, message.attachments),
  ];
  const who = element('p.who', typed ? drawing.asker : 'Agent');
  return element(`div.message.${typed ? 'prompt' : 'reply'}`, [who, element('div.said', body)], { id });
}

function entryRow(drawing: Drawing, entry: StepEntry): Content {
  switch (entry.kind) {
    case 'tool-use':
      return [toolRow(drawing, entry), entry.nested.map((inner) => entryRow(drawing, inner))];
    case 'event':
      return eventRow(entry);
    case 'reasoning':
      return fold(
        'quiet',
        summary('Reasoning', inWords(entry.text, PREVIEW_LENGTH)),
        markdownBlock(entry.text, drawing.redactor),
      );
    case 'message':
      if (isSaid(entry)) return messageRow(drawing, entry);
      return fold('quiet', summary(itemLabel(entry), inWords(entry.text, PREVIEW_LENGTH)), [
        typedText(entry.text),
        attachments(drawing, entry.attachments),
      ]);
  }
}

/** `id` is for a row that the outline leads to. */
export function rowContent(drawing: Drawing, row: Row, id?: string): Content {
  const entries = (all: StepEntry[]): Content => all.map((entry) => entryRow(drawing, entry));
  switch (row.kind) {
    case 'message':
      return messageRow(drawing, row.message, id, row.continues);
    case 'reasoning':
      return entryRow(drawing, row.reasoning);
    case 'tool':
      return toolRow(drawing, row.use, row.inside);
    case 'reads': {
      const { label, names } = readsText(row.rows);
      const reads = row.rows.map((read) => rowContent(drawing, read));
      return fold('tool.group', summary(label, element('span.subject', names)), reads);
    }
    case 'background':
      if (row.entries.length === 1) return entries(row.entries);
      return fold('quiet.group', summary(null, backgroundText(row.entries)), entries(row.entries));
    case 'warning':
      return eventRow(row.event);
    case 'error':
      return fold('failed', summary('✕ Error', inWords(row.text, PREVIEW_LENGTH)), codeBlock(row.text), true);
    case 'compaction': {
      const summaries = row.summaries.map(({ text }) =>
        fold(
          'quiet',
          summary('Summary', inWords(text, PREVIEW_LENGTH)),
          markdownBlock(text, drawing.redactor),
        ),
      );
      return element('div.compaction', [element('p.divider', 'Conversation compacted'), summaries], { id });
    }
    case 'inherited':
      return fold('aside', summary(inheritedText(row.entries)), entries(row.entries));
    case 'aside':
      return null;
  }
}
