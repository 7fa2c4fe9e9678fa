import { basename } from 'node:path';
import { StepbackError } from '#shared/errors.ts';
import { asObject, isJsonObject } from '#shared/json.ts';
import { decodeUrlPart } from '../../kit/url-part.ts';
import type { Remote } from '../../remote.ts';
import type { Candidate, Detection } from '../../source.ts';
import { ServerRefusal, type Credential } from './connection.ts';
import { Server } from './routes.ts';

const HOW_TO_ADD =
  'Start its server with "langgraph dev" or "langgraphjs dev", and add the address that it prints, usually http://127.0.0.1:2024.';

/** A project names no address that is connected to: it only says what to do. */
export function detectProject(candidate: Candidate): Detection | null {
  const name = basename(candidate.path);
  if (candidate.kind === 'folder' && name === '.langgraph_api')
    return {
      nearMiss: `This is a LangGraph server's own storage, which is not read. ${HOW_TO_ADD}`,
      closeness: 1,
    };
  if (
    candidate.kind === 'file' &&
    name === 'langgraph.json' &&
    isJsonObject(asObject(candidate.values[0]).graphs)
  )
    return {
      nearMiss: `This is a LangGraph project, whose threads are on its server. ${HOW_TO_ADD}`,
      closeness: 1,
    };
  return null;
}

/** A key has no space in it, and an authorization has one after its scheme. */
function credentialOf(typed: string, { username, password }: URL): Credential | null {
  if (typed === '') {
    const pair = Buffer.from(decodeUrlPart(`${username}:${password}`)).toString('base64');
    return username || password ? { header: 'authorization', value: `Basic ${pair}` } : null;
  }
  if (!/^[ -~]+$/.test(typed))
    throw new StepbackError('invalid', 'An API key or an authorization header is one line of ASCII text.');
  const [, name, value = ''] = /^(?:(authorization|x-api-key): *)?(.*)$/i.exec(typed) ?? [];
  const isKey = name ? name.toLowerCase() === 'x-api-key' : !value.includes(' ');
  return { header: isKey ? 'x-api-key' : 'authorization', value };
}

export const remote: Remote = {
  schemes: ['http', 'https'],
  credential: 'API key or authorization header',
  async find(typed, credential) {
    const url = URL.parse(typed);
    if (!url) throw new StepbackError('invalid', 'This is not a valid URL.');
    const shown = URL.parse(url.searchParams.get('baseUrl') ?? '');
    if (shown)
      throw new StepbackError(
        'invalid',
        `This link opens LangGraph Studio. Add the server that it shows: ${shown.origin}`,
      );
    const store = {
      // `langgraph dev` also prints the address of its API's manual.
      path: url.origin + url.pathname.replace(/(\/docs)?\/*$/, ''),
      secret: credentialOf(credential?.trim() ?? '', url),
    };
    try {
      // `/info` is open to all, so it would not try the credential.
      await new Server(store).threads(0, 1);
    } catch (error) {
      if (!(error instanceof ServerRefusal)) throw error;
      throw new StepbackError(
        'invalid',
        `No LangGraph server lists its threads ${url.pathname === '/' ? 'here' : 'under this path'}. ${error.message}`,
      );
    }
    return [store];
  },
};
