import type { Json } from '#shared/json.ts';
import type { Source } from '../../source.ts';
import { watchTranscripts } from './files.ts';
import type { TranscriptFormat } from './format.ts';
import { TranscriptReader } from './reader.ts';

export function transcriptSource<State extends Json>(
  format: TranscriptFormat<State>,
): Pick<Source, 'watch' | 'open'> {
  return {
    watch: (store) => watchTranscripts(format, store),
    open: (store) => new TranscriptReader(format, store),
  };
}
