import { titleOf } from '#core/library/read/session-list.ts';
import { usageOf } from '#core/library/read/usage.ts';
import { formatField, formatTime } from '#shared/format.ts';
import { itemLabel } from '#shared/item-text.ts';
import type { Json } from '#shared/json.ts';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import type { Item } from '#shared/model/item.ts';
import { markedTokens } from '#shared/usage-text.ts';
import { visibleText } from '#shared/visible-text.ts';
import { maskedStep } from './masked-step.ts';
import { selectForExport, type ExportContext, type ExportTarget } from './selection.ts';

// Whatever came from an agent goes inside code marks, where no viewer takes it for a link, an image or HTML.

function ticksAround(text: string, atLeast: number): string {
  const longest = text.matchAll(/`+/g).reduce((length, [run]) => Math.max(length, run.length), 0);
  return '`'.repeat(Math.max(atLeast, longest + 1));
}

function code(text: string): string {
  const ticks = ticksAround(text, 1);
  return `${ticks} ${visibleText(text.replace(/\s+/g, ' '))} ${ticks}`;
}

function block(value: Json): string {
  const isText = typeof value === 'string';
  const text = isText ? value.replaceAll('\r\n', '\n') : JSON.stringify(value, null, 2);
  const fence = ticksAround(text, 3);
  return `${fence}${isText ? 'text' : 'json'}\n${visibleText(text)}\n${fence}`;
}

function itemParagraphs(item: Item): string[] {
  switch (item.kind) {
    case 'message':
      return [`**${item.injected ? itemLabel(item).toLowerCase() : item.role}**`, block(item.text)];
    case 'reasoning':
      return ['**reasoning**', block(item.text)];
    case 'tool-call':
      return [`**call** ${code(item.name)}`, block(item.arguments)];
    case 'tool-result':
      return [
        `**result** ${code(item.name ?? item.callId)} (${item.outcome})`,
        block(item.text || (item.data ?? '')),
      ];
    case 'event':
      return [
        `**event** ${code(item.name)}`,
        ...[item.text, item.data].flatMap((value) => (value ? block(value) : [])),
      ];
  }
}

function stepParagraphs(step: CheckpointDetail): string[] {
  const facts = [
    step.node && code(step.node),
    step.namespace && `in ${code(step.subgraph ?? step.namespace)}`,
    step.branch > 0 && `branch ${step.branch}`,
    step.at !== null && formatTime(step.at),
    step.usage && `${markedTokens(step.usage)} tokens`,
  ];
  const fields = step.fields.map((field) => `${field.label}: ${formatField(field, Date.now())}`);
  return [
    `## ${[`Step ${step.step}`, ...facts.filter(Boolean)].join(' · ')}`,
    ...step.items.flatMap(itemParagraphs),
    ...(step.error ? ['**error**', block(step.error)] : []),
    ...(step.stateChanges.length > 0
      ? ['**state changes**', block(step.stateChanges.map((change) => ({ ...change })))]
      : []),
    ...(fields.length > 0 ? [block(fields.join('\n'))] : []),
  ];
}

export function* markdownChunks(context: ExportContext, targets: ExportTarget[]): Generator<string> {
  const { redactor } = context;
  if (redactor.masks) yield 'Likely secrets were replaced with asterisks.\n\n';
  for (const { session, checkpoints } of selectForExport(context, targets)) {
    const [title = '', nativeId = ''] = redactor.value([titleOf(session), session.nativeId]);
    yield `# ${code(title)}\n\n`;
    yield `${session.source} session ${code(nativeId)} · tokens: ${markedTokens(usageOf(session))}\n\n`;
    for (const checkpoint of checkpoints) {
      yield `${stepParagraphs(maskedStep(context, { session, checkpoint })).join('\n\n')}\n\n`;
    }
  }
}
