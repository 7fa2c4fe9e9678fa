import type { Engine } from '#core/engine.ts';
import type { Report } from '../run.ts';
import { inline, labelled, lines, paragraphs } from '../text/layout.ts';
import { guidanceText } from '../text/values.ts';

export async function fork(engine: Engine, checkpointId: string, { to }: { to?: string }): Promise<Report> {
  const target = { checkpointId, path: to };
  const { nativeId, warnings, toolsThatRunAgain } = await engine.call('forks.plan', target);
  const created = await engine.call('forks.create', { ...target, nativeId: nativeId ?? undefined });
  return {
    json: { ...created, warnings, toolsThatRunAgain },
    text: () =>
      paragraphs(
        labelled([
          ['New session', created.sessionId],
          ['Native id', created.nativeId],
          ['Written to', created.path],
        ]),
        lines(
          'Files in the workspace are not rolled back.',
          toolsThatRunAgain.length > 0 &&
            inline(`These tools will run on resuming, without asking: ${toolsThatRunAgain.join(', ')}.`),
          ...warnings,
        ),
        guidanceText(created.guidance),
      ),
  };
}

export async function restore(engine: Engine, id: string): Promise<Report> {
  const restored = await engine.call('sessions.restore', { id });
  return {
    json: restored,
    text: () =>
      paragraphs(
        lines(...restored.paths.map((path) => inline(`Wrote ${path}`))),
        guidanceText(restored.guidance),
      ),
  };
}
