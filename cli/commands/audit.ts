import type { Engine } from '#core/host/engine.ts';
import { describeActor } from '#shared/actors.ts';
import type { AuditEntry, AuditRecord } from '#shared/model/approval.ts';
import { allPages } from '../all-pages.ts';
import { previewsOf } from '../previews.ts';
import type { Invoked, Report } from '../run.ts';
import { approvalText } from '../text/approval.ts';
import { indent, paragraphs, table } from '../text/layout.ts';
import { timeText } from '../text/values.ts';

function trailText(trail: AuditEntry[]): string {
  return table(trail, [
    { heading: 'WHEN', cell: ({ at }) => timeText(at) },
    { heading: 'STATE', cell: ({ state, withdrawn }) => (withdrawn ? 'withdrawn' : state) },
    { heading: 'BY', cell: ({ actor }) => describeActor(actor) },
    {
      heading: 'DECISIONS',
      cell: ({ detail }) => detail.decisions.map((each) => each?.type ?? '-').join(', '),
    },
    { heading: 'DETAIL', cell: ({ detail }) => detail.detail ?? '' },
  ]);
}

async function recordsOf(engine: Engine, id: string | undefined, sessionId?: string): Promise<AuditRecord[]> {
  if (id === undefined) return allPages((paging) => engine.call('audit.list', { sessionId, ...paging }));
  return [
    { ...(await engine.call('approvals.get', { id })), trail: await engine.call('approvals.audit', { id }) },
  ];
}

export async function audit(
  engine: Engine,
  id: string | undefined,
  options: { session?: string },
  invoked: Invoked,
): Promise<Report> {
  const records = (await recordsOf(engine, id, options.session)).reverse();
  const previews = await previewsOf(engine, records, invoked.optsWithGlobals());
  const text = (): string =>
    paragraphs(
      ...records.flatMap((record) => [
        approvalText(record, previews.get(record.id)),
        indent(trailText(record.trail)),
      ]),
    );
  return { json: records, text: () => text() || 'No agent has asked anything yet.' };
}
