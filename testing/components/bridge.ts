// Takes the preload script's place.
import type { ApiEvent, Reply } from '#shared/api.ts';
import type { Scene } from './remote-scene.ts';

/** What only Electron can do. */
export interface Host {
  /** The page's calls of `host.*` methods so far. */
  calls: [method: string, input: any][];
  /** What those methods give, such as the path that a dialog chose. The default is null. */
  answers: Record<string, unknown>;
  /** Sends an event as the main process does, such as a click in the menu. */
  send(event: ApiEvent): void;
}

const listeners = new Set<(event: string) => void>();
const tell = (event: string) => listeners.forEach((listener) => listener(event));
let current: { scene: Scene; host: Host } | undefined;

window.stepback = {
  async call(method, input) {
    // The page asks this once at a time, in all of a tab's tests.
    if (!current && method === 'sessions.gone') throw new Error('The test has ended.');
    // Anything else that a finished test left running gets no answer.
    if (!current) return new Promise(() => {});
    if (method === 'host.access') return current.scene.access();
    if (!method.startsWith('host.')) return current.scene.reply(method, input);
    current.host.calls.push([method, JSON.parse(input)]);
    return JSON.stringify({ ok: true, result: current.host.answers[method] ?? null } satisfies Reply);
  },
  cancel() {},
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
  pathOf: () => '',
};

/** From now on the page talks to this scene's engine. */
export function connect(scene: Scene): { host: Host; disconnect(): void } {
  const host: Host = { calls: [], answers: {}, send: (event) => tell(JSON.stringify(event)) };
  current = { scene, host };
  void (async () => {
    for (let events; (events = await scene.nextEvents()) && current?.scene === scene;) events.forEach(tell);
  })();
  return { host, disconnect: () => (current = undefined) };
}
