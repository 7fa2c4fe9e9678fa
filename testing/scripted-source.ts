import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch, SessionUpdate } from '#core/library/contract/updates.ts';
import { watchFile } from '#core/sources/kit/watch-targets.ts';
import type { Source } from '#core/sources/source.ts';
import { scratchEngine } from './engine.ts';
import { scratchFolder } from './scratch.ts';
import { scratchLibrary } from './scratch-library.ts';

/** An engine on a source that yields whatever a test feeds it, for testing the engine apart from any format. */
export async function scriptedEngine(abilities: Partial<Source> = {}) {
  const batches: Omit<Batch, 'unit'>[] = [];
  const path = join(scratchFolder(), 'store.json');
  writeFileSync(path, '{}');
  const source: Source = {
    name: 'scripted',
    version: 1,
    label: 'Scripted',
    reads: 'a script',
    discover: () => [],
    detect: (candidate) => (candidate.kind === 'file' ? { store: candidate.path } : null),
    watch: (store) => [watchFile(store)],
    open: () => ({
      *read({ cursors }) {
        for (let next = Number(cursors.get('all') ?? 0); next < batches.length; next++) {
          yield { unit: 'all', cursor: next + 1, ...batches[next] };
        }
      },
    }),
    exportNative: (history, checkpoint) => ({
      extension: 'bin',
      chunks: () => history.records(checkpoint?.nativeId ?? null).map((record) => record.bytes),
    }),
    approvals: { obstacle: 'There is no channel.' },
    ...abilities,
  };
  const libraryPath = scratchLibrary();
  const open = () => scratchEngine({ libraryPath, sources: [source] });
  const engine = open();
  await engine.call('stores.add', { paths: [path] });

  /** Each update is a batch of its own. */
  function feed(...updates: SessionUpdate[]) {
    batches.push(...updates.map((update) => ({ sessions: [update] })));
    return engine.call('stores.sync', {});
  }
  return { engine, source, open, feed, batches, path, libraryPath };
}

export function say(text: string, more = {}) {
  return { kind: 'message', role: 'assistant', text, ...more };
}

/** Checkpoints `c0`, `c1`… in one line, each with the properties that `more` gives it. */
export function line(count: number, more = (_index: number) => ({})) {
  return Array.from({ length: count }, (_, index) => ({
    nativeId: `c${index}`,
    parent: index === 0 ? null : `c${index - 1}`,
    order: index,
    ...more(index),
  }));
}
