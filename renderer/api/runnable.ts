import { useApi } from './queries.ts';

const OWN_COMMAND = /^stepback(?= )/;

/** A command as the user can run it: `stepback` may not be on their PATH, or not for this library. */
export function useRunnable(code: string): string {
  const launcher = useApi('launcher.get', OWN_COMMAND.test(code) ? {} : null).data;
  return launcher ? code.replace(OWN_COMMAND, () => launcher.command) : code;
}
