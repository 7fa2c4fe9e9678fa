import type { SessionRow } from '#core/library/history-schema.ts';
import type { Source } from '#core/sources/source.ts';
import type { SessionDetail } from '#shared/model/session.ts';

export function obstaclesOf(source: Source, session: SessionRow): SessionDetail['obstacles'] {
  const cannotRestore = source.restore
    ? null
    : `A ${source.label} run cannot be written back. Fork its last step instead.`;
  return {
    fork: source.prepareFork ? null : `${source.label} runs cannot be forked.`,
    restore: session.missing
      ? cannotRestore
      : 'The agent still has this session, so there is nothing to restore.',
  };
}
