import { ownCommand, type EngineContext } from '#core/context.ts';
import { launcherStatus, writeLauncher } from '#core/launcher/launcher.ts';
import type { Handlers } from '#shared/api.ts';

export function launcherHandlers(context: EngineContext): Handlers<'launcher.get' | 'launcher.write'> {
  const { library, machine } = context;
  return {
    'launcher.get': () => launcherStatus(library.path, ownCommand(context), machine.env.PATH),

    'launcher.write': async () => {
      await writeLauncher(library.path, ownCommand(context));
      return null;
    },
  };
}
