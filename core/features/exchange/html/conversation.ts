// A session's rows, with its subagents, subgraphs and other branches folded in where they began.
import { toApproval } from '#core/features/approvals/list.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import { subagentsOf } from '#core/library/read/kept-history.ts';
import { lineEndingAt, openLine, type OpenLine } from '#core/library/read/line.ts';
import { requireStep } from '#core/library/read/lookup.ts';
import { countSteps } from '#core/library/read/outline.ts';
import { readSessionDetail } from '#core/library/read/session-detail.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import { junctionsOf, stretchesOf, type Junction } from '#shared/conversation/branches.ts';
import { editedArguments } from '#shared/conversation/edits.ts';
import { plural } from '#shared/format.ts';
import type { ConversationStep } from '#shared/model/conversation.ts';
import { approvalsOf } from '../bundle/approvals.ts';
import { maskedStep } from '../masked-step.ts';
import type { ExportContext, ExportTarget } from '../selection.ts';
import { lineRows } from './line-rows.ts';
import { element, streamed, type Content } from './markup.ts';
import { anchorOf } from './outline.ts';
import { fold, rowContent, summary, type Drawing } from './rows.ts';
import { valueBlock } from './texts.ts';

/** Up to the checkpoint, or all of the branch that the agent would continue. */
export function lineOf({ library }: ExportContext, target: ExportTarget): OpenLine {
  const line = lineEndingAt(library, target);
  return openLine(library, target.checkpoint ? line : { ...line, last: undefined });
}

function* aside(label: string, preview: string, steps: number, rows: Iterable<Content>): Generator<Content> {
  function* parts(): Generator<Content> {
    yield summary(label, preview, element('span.facts', plural(steps, 'step')));
    yield* streamed('div.body.rows', rows);
  }
  yield* streamed('details.aside', parts());
}

function subagentAside(context: ExportContext, session: SessionRow): Iterable<Content> {
  const title = context.redactor.value(titleOf(session));
  return aside('Subagent', title, session.checkpointCount, conversation(context, { session }));
}

/** For a run that has no messages. */
function stateRow(context: ExportContext, { id }: ConversationStep): Content {
  const { step, node, preview, stateChanges } = maskedStep(context, requireStep(context.library, id));
  const body =
    stateChanges.length > 0
      ? valueBlock(stateChanges.map((change) => ({ ...change })))
      : element('p.note', 'No change');
  return fold('state', summary(`Step ${step}`, [node, preview].filter(Boolean).join(' · ')), body);
}

function hasResult({ items, counterparts }: ConversationStep, callId: string): boolean {
  const all = [...items, ...counterparts.map(({ item }) => item)];
  return all.some((item) => item.kind === 'tool-result' && item.callId === callId);
}

/** Only the conversation that has an outline has a `section`, which its anchors are named after. */
export function* conversation(
  context: ExportContext,
  target: ExportTarget,
  section?: string,
): Generator<Content> {
  const { library, redactor } = context;
  const { session, checkpoint } = target;
  const { branches, children, hasMessages } = readSessionDetail(library, session);
  const edits = editedArguments(approvalsOf(library, session.id).map((row) => toApproval(library, row)));
  const drawing: Drawing = {
    edits: new Map([...edits].map(([callId, given]) => [callId, redactor.value(given)])),
    redactor,
    project: redactor.value(session.worktree ?? session.project),
    asker: session.relation === 'subagent' ? 'Task' : 'User',
  };
  const origins = new Map(children.map((child) => [child.id, child]));
  const subagents = Map.groupBy(
    subagentsOf(library, session),
    ({ id }) => origins.get(id)?.parentCheckpointId,
  );
  // A checkpoint's export holds nothing that was still to come.
  const subagentsAt = (step: ConversationStep): SessionRow[] =>
    (subagents.get(step.id) ?? []).filter(
      ({ parentCall }) => !checkpoint || !parentCall || hasResult(step, parentCall),
    );

  function* offshoots(junction: Junction | undefined, after: number): Generator<Content> {
    if (!junction || (checkpoint && after >= checkpoint.position)) return;
    const others = checkpoint ? [] : junction.ways.filter((way) => way !== junction.taken);
    for (const { number, namespace, subgraph } of [
      ...junction.subgraphs,
      ...others.map((way) => ({ number: way, namespace: null, subgraph: null })),
    ]) {
      const line = { session, stretches: stretchesOf(branches, number) };
      const steps = countSteps(library, line, after + 1, Infinity);
      const label = namespace === null ? 'Another branch' : 'Subgraph';
      yield* aside(label, redactor.value(subgraph ?? namespace ?? ''), steps, rows(line, after + 1));
    }
  }

  function* rows(line: OpenLine, first: number, anchors?: string): Generator<Content> {
    const junctions = junctionsOf(branches, line.stretches);
    const hasAside = (step: ConversationStep): boolean =>
      !hasMessages || junctions.has(step.position) || subagents.has(step.id);
    for (const row of lineRows(context, line, first, hasAside)) {
      const id = row && anchors ? anchorOf(anchors, row) : undefined;
      if (row?.kind === 'aside') {
        if (!hasMessages) yield stateRow(context, row.step);
        for (const subagent of subagentsAt(row.step)) yield* subagentAside(context, subagent);
        yield* offshoots(junctions.get(row.step.position), row.step.position);
      } else yield row && rowContent(drawing, row, id);
    }
  }

  const line = lineOf(context, target);
  yield* offshoots(junctionsOf(branches, line.stretches).get(-1), -1);
  yield* rows(line, 0, section);
  // Those whose beginning no step records.
  for (const subagent of (!checkpoint && subagents.get(null)) || []) yield* subagentAside(context, subagent);
}
