import type { ApiEvent, Bridge, Input, Method, Reply, Result } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import { parseJson } from '#shared/json.ts';

declare global {
  interface Window {
    stepback: Bridge;
  }
}

export async function call<Name extends Method>(method: Name, input: Input<Name>): Promise<Result<Name>> {
  const reply = parseJson(await window.stepback.call(method, JSON.stringify(input))) as Reply;
  if (!reply.ok) throw new StepbackError(reply.error.code, reply.error.message);
  return reply.result as Result<Name>;
}

export function subscribe(listener: (event: ApiEvent) => void): () => void {
  return window.stepback.subscribe((event) => listener(JSON.parse(event) as ApiEvent));
}
