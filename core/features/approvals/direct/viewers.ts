import { closeOf, openBeacon, reach } from '#core/ipc/beacon.ts';
import { addViewer, removeViewer, viewerAddresses } from '#core/library/approvals/viewers.ts';
import type { Library } from '#core/library/library.ts';

// A viewer is a window or a `serve`: somewhere that a person sees requests. A hook waits only while there is one.

/** Makes this process a viewer. Returns the function that ends it. */
export async function registerViewer(library: Library): Promise<() => void> {
  const beacon = await openBeacon(() => {});
  try {
    addViewer(library, beacon.address);
  } catch (error) {
    beacon.close();
    throw error;
  }
  return () => {
    beacon.close();
    removeViewer(library, beacon.address);
  };
}

async function reachAny(library: Library): ReturnType<typeof reach> {
  for (const address of viewerAddresses(library)) {
    const socket = await reach(address).catch(() => undefined);
    if (socket) return socket;
    if (socket === null) removeViewer(library, address);
  }
  return null;
}

export async function hasViewer(library: Library): Promise<boolean> {
  return Boolean((await reachAny(library))?.destroy());
}

/** Resolves once the last viewer has gone, or `signal` aborts. */
export async function untilNoViewer(library: Library, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const socket = await reachAny(library);
    if (!socket) return;
    const leave = (): void => void socket.destroy();
    if (signal.aborted) leave();
    signal.addEventListener('abort', leave);
    await closeOf(socket);
    signal.removeEventListener('abort', leave);
  }
}
