import type { Library } from '#core/library/library.ts';
import { walk, type OpenLine } from '#core/library/read/line.ts';
import { countSteps, countTroubles, readOutlineMarks } from '#core/library/read/outline.ts';
import { readLineSums, type UsageSum } from '#core/library/read/usage-sums.ts';
import type { Page } from '#shared/api.ts';
import { isPrompt } from '#shared/conversation/rows.ts';
import type { OutlineEntry, OutlinePlace } from '#shared/model/conversation.ts';
import type { MessageItem } from '#shared/model/item.ts';
import type { Spending } from '#shared/model/usage.ts';
import { oneLine } from '#shared/visible-text.ts';
import { shownItems } from './page.ts';

const PROMPT_LENGTH = 160;
/** A turn's cost is added up from its responses, and again at each change of a live run. */
const MOST_STEPS_PRICED = 5000;

function previewOf({ text, attachments = [] }: MessageItem): string {
  return oneLine(text, PROMPT_LENGTH) || attachments.map(({ name, type }) => name ?? type).join(', ');
}

export function readOutline(
  library: Library,
  line: OpenLine,
  { offset, limit }: { offset: number; limit: number },
  spendingOf: (sums: UsageSum[]) => Spending,
): Page<OutlineEntry> {
  const marks = readOutlineMarks(library, line);
  let number = marks.slice(0, offset).filter(({ prompted }) => prompted).length;
  const rows = marks.slice(offset, offset + limit).flatMap(({ position, prompted }, index) => {
    const [step] = walk(library, line, 'all', position, position);
    if (!step) return [];
    const last = (marks[offset + index + 1]?.position ?? (line.stretches.at(-1)?.last ?? position) + 1) - 1;
    const steps = countSteps(library, line, position, last);
    return {
      checkpointId: step.id,
      position,
      last,
      number: prompted ? ++number : null,
      prompts: shownItems(library, step)
        .filter(isPrompt)
        .flatMap((prompt) => (prompt.carried ? [] : previewOf(prompt))),
      compaction: step.givenKind === 'compaction',
      steps,
      troubles: countTroubles(library, line, position, last),
      spending: steps > MOST_STEPS_PRICED ? null : spendingOf(readLineSums(library, line, position, last)),
    };
  });
  return { total: marks.length, rows };
}

export function placeInOutline(library: Library, line: OpenLine, position: number): OutlinePlace {
  const marks = readOutlineMarks(library, line);
  const prompts = marks.filter(({ prompted }) => prompted).map((mark) => mark.position);
  return {
    index: marks.findLastIndex((mark) => mark.position <= position),
    previous: prompts.findLast((each) => each < position) ?? null,
    next: prompts.find((each) => each > position) ?? null,
  };
}
