import { z } from 'zod';
import { ENGINE_METHODS, HOST_METHODS, type HostMethod, type Method } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import { parseJsonOrText } from '#shared/json.ts';

const METHODS = { ...ENGINE_METHODS, ...HOST_METHODS };

/** A call whose input fits its method's schema. */
export interface Request {
  method: Method;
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
  const { data, error } = METHODS[method].input.safeParse(parseJsonOrText(text));
  if (error) throw new StepbackError('invalid', `Wrong input for ${method}: ${z.prettifyError(error)}`);
  return { method, input: data };
}
