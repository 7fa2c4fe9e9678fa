import type { Engine } from '#core/host/engine.ts';
import { plural } from '#shared/format.ts';
import type { SearchHit, TextKind } from '#shared/model/search.ts';
import { oneLine } from '#shared/visible-text.ts';
import { checkFilters, type Filters } from '../filters.ts';
import { finishIndex } from '../progress.ts';
import type { Report } from '../run.ts';
import { inline, paragraphs, section } from '../text/layout.ts';
import { timeText } from '../text/values.ts';

const PAGE_SIZE = 500;

interface Options extends Filters {
  session?: string;
  in?: TextKind[];
  limit: number;
}

function hitText({ checkpointId, session, step, at, kind, name, snippet }: SearchHit): string {
  const heading = [checkpointId, session.source, oneLine(session.title, 50), `step ${step}`];
  if (at !== null) heading.push(timeText(at));
  return section(
    heading.join('  '),
    inline(`${kind}${name && kind === 'result' ? ` of ${name}` : ''}: ${snippet}`),
  );
}

export async function search(engine: Engine, words: string[], options: Options): Promise<Report> {
  const { session: sessionId, in: kinds, limit, ...filters } = options;
  const query = { ...(await checkFilters(engine, filters)), text: words.join(' '), sessionId, kinds };
  await finishIndex(engine, (await engine.call('search.query', { text: '' })).unindexed);

  // One more than the limit, to know whether there are more.
  const found: SearchHit[] = [];
  let after: number | undefined;
  do {
    const wanted = Math.min(limit + 1 - found.length, PAGE_SIZE);
    const page = await engine.call('search.query', { ...query, after, limit: wanted });
    found.push(...page.hits);
    after = page.next ?? undefined;
  } while (after !== undefined && found.length <= limit);

  const hits = found.slice(0, limit);
  return {
    json: hits,
    text: () => paragraphs(...hits.map(hitText)) || 'No step matches.',
    notes: found.length > limit ? [`Stopped after ${plural(limit, 'step')}. Raise --limit to see more.`] : [],
  };
}
