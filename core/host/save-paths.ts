import type { Method } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Request } from './request.ts';

/** The paths that the user chose in a save dialog. Each allows one write, since a write may replace a file. */
export class SavePaths {
  readonly #chosen = new Set<unknown>();

  allow(path: string): void {
    this.#chosen.add(path);
  }

  /** Runs an engine call, unless it names a `path` that the user did not choose. */
  async guard({ method, input: { path } }: Request, call: () => Promise<string>): Promise<string> {
    if (path === undefined) return call();
    if (!this.#chosen.has(path)) {
      throw new StepbackError('invalid', `${String(path)} was not chosen in the save dialog.`);
    }
    const reply = await call();
    if (!onlyPlans(method) && JSON.parse(reply).ok) this.#chosen.delete(path);
    return reply;
  }
}

function onlyPlans(method: Method): boolean {
  return method === 'forks.plan';
}
