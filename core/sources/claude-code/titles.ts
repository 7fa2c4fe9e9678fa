import { asString } from '#shared/json.ts';
import { oneLine } from '#shared/visible-text.ts';
import { textOf, type TranscriptEntry } from './entry.ts';
import type { Facts, Identity, Meta } from './state.ts';
import { commandText, splitBlocks, tagText } from './tags.ts';

const TITLE_LENGTH = 200;
const MAX_AWAITED_SUMMARIES = 32;
/** When the request for a summary failed, its error was saved as the summary. */
const FAILED_SUMMARY = /^(API Error|Invalid API key|Credit balance)/;
/** A session that starts from an approved plan starts with these words. */
const PLAN_PREFACE = /^Implement the following plan:\s+#*/;

const short = (text: string | undefined): string => oneLine(text ?? '', TITLE_LENGTH);

/** Most summaries in a file are of other sessions, so one counts only when the line that it names is here. */
export function noteSummary(
  facts: Facts,
  { value }: TranscriptEntry,
  hasLine: (uuid: string) => boolean,
): void {
  const [leaf, summary] = [asString(value.leafUuid), short(asString(value.summary))];
  if (!leaf || !summary || FAILED_SUMMARY.test(summary)) return;
  if (hasLine(leaf)) facts.summary = summary;
  else
    facts.awaitedSummaries = [...(facts.awaitedSummaries ?? []), { leaf, summary }].slice(
      -MAX_AWAITED_SUMMARIES,
    );
}

export function noteTitle(facts: Facts, { kind, value, blocks, uuid }: TranscriptEntry): void {
  if (value.type === 'custom-title') facts.customTitle = short(asString(value.customTitle));
  if (value.type === 'ai-title') facts.aiTitle = short(asString(value.aiTitle));
  facts.summary = facts.awaitedSummaries?.findLast(({ leaf }) => leaf === uuid)?.summary ?? facts.summary;

  if (kind === 'prompt') facts.firstPrompt ||= short(splitBlocks(blocks).typed.replace(PLAN_PREFACE, ''));
  if (kind !== 'command' && kind !== 'local') return;
  const text = textOf(blocks);
  if (kind === 'local') facts.firstLocalCommand ??= short(commandText(text));
  else if (tagText(text, 'command-args')) facts.firstPrompt ||= short(commandText(text));
  else facts.firstCommand ??= short(commandText(text));
}

export function titleOf(facts: Facts, identity: Identity | null, meta: Meta | null): string | null {
  const { customTitle, aiTitle, summary, firstPrompt, firstCommand, firstLocalCommand, warmedUp } = facts;
  const warmUp = warmedUp && identity && `Warm-up ${(identity.agent ?? identity.session).slice(0, 8)}`;
  const titles = [
    customTitle,
    aiTitle,
    summary,
    meta?.description,
    firstPrompt,
    firstCommand,
    firstLocalCommand,
  ];
  return titles.find(Boolean) || warmUp || null;
}
