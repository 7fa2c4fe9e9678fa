import { Library } from '#core/library/library.ts';

/** Whether another process commits to the library during `work`, which `data_version` tells. */
export function watchingWrites<Result>(
  libraryPath: string,
  work: () => Result,
): { result: Result; wrote: boolean } {
  const library = new Library(libraryPath);
  const versions = (): string =>
    [library.history, library.approvals].map((db) => db.count('PRAGMA data_version')).join();
  const before = versions();
  const result = work();
  const wrote = versions() !== before;
  library.close();
  return { result, wrote };
}
