import { z } from 'zod';
import { HOST_METHODS, METHODS, type HostMethod, type Method } from '#shared/api.ts';
import type { Access } from '#shared/api/host.ts';
import { FULL_ACCESS, type Caller, type MethodSpec } from '#shared/api/method.ts';
import { StepbackError } from '#shared/errors.ts';
import { parseJsonOrText } from '#shared/json.ts';
import { isUrl } from '#shared/url.ts';

/** A call whose input fits its method's schema. */
export interface Request {
  method: Method;
  spec: MethodSpec;
  input: Record<string, unknown>;
}

function isMethod(name: unknown): name is Method {
  return typeof name === 'string' && Object.hasOwn(METHODS, name);
}

export function isHostMethod(name: Method): name is HostMethod {
  return Object.hasOwn(HOST_METHODS, name);
}

export function checkRequest(method: unknown, text: unknown): Request {
  if (!isMethod(method)) throw new StepbackError('invalid', 'There is no such method.');
  if (typeof text !== 'string') throw new StepbackError('invalid', `${method} takes its input as JSON text.`);
  const spec = METHODS[method];
  const { data, error } = spec.input.safeParse(parseJsonOrText(text));
  if (error) throw new StepbackError('invalid', `Wrong input for ${method}: ${z.prettifyError(error)}`);
  return { method, spec, input: data };
}

/** Adding a URL makes Stepback connect to it, so that takes more trust than adding a path. */
function callersOf({ method, spec, input }: Request): readonly Caller[] {
  return method === 'stores.add' && (input.paths as string[]).some(isUrl) ? FULL_ACCESS : spec.callers;
}

export function checkCaller(request: Request, caller: Caller): void {
  const callers = callersOf(request);
  if (callers.includes(caller)) return;
  const message = callers.includes('full-access')
    ? 'This is done in the desktop window, on the command line, or in the page of "stepback serve --full-access".'
    : `Only ${callers.includes('window') ? 'the desktop window' : 'the command line'} can do this.`;
  throw new StepbackError('unsupported', message);
}

export function accessOf(caller: Caller): Access {
  const methods = Object.entries(METHODS).map(([name, { description, effect, callers, follows }]) => [
    name,
    { description, effect, callers, follows },
  ]);
  return { caller, methods: Object.fromEntries(methods) };
}
