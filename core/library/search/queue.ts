import type { Library } from '../library.ts';

/** Call in the transaction that adds a checkpoint, so that a kill cannot part the two. */
export function queueForIndex({ history }: Library, checkpoint: number): void {
  history.run('INSERT INTO search_queue (checkpoint) VALUES (?)', checkpoint);
}

/** Likewise when its text changes. */
export function queueForIndexAgain(library: Library, checkpoint: number): void {
  library.history.run('DELETE FROM search_queue WHERE checkpoint = ?', checkpoint);
  queueForIndex(library, checkpoint);
}

export function countUnindexed({ history }: Library): number {
  return history.count('SELECT count(*) FROM search_queue');
}
