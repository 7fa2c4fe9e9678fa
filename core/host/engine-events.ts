import { randomUUID } from 'node:crypto';
import { sendSignal } from '#core/library/signal.ts';
import type { ApiEvent } from '#shared/api.ts';

/** How one engine's events reach its listeners, and other processes. */
export class EngineEvents {
  /** By which the engine knows its own signals. */
  readonly senderId = randomUUID();
  readonly #libraryPath: string;
  readonly #listeners = new Set<(event: ApiEvent) => void>();

  constructor(libraryPath: string) {
    this.#libraryPath = libraryPath;
  }

  /** Returns the function that unsubscribes. */
  readonly subscribe = (listener: (event: ApiEvent) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  readonly tellListeners = (event: ApiEvent): void => this.#listeners.forEach((listener) => listener(event));

  /** A change also wakes the other processes. */
  readonly tellEveryone = (event: ApiEvent): void => {
    if (event.type === 'changed') sendSignal(this.#libraryPath, this.senderId);
    this.tellListeners(event);
  };
}
