import { z } from 'zod';
import { path, returns } from './method.ts';

/** What the window's host adds. Each dialog gives null or nothing when it is cancelled. */
export const HOST_METHODS = {
  'host.pickStores': returns<string[]>()({ kind: z.enum(['file', 'folder', 'bundle']) }),
  /** The window can only name a path to write to, in a fork or an export, that it got from this dialog. */
  'host.pickSavePath': returns<string | null>()({ title: z.string().max(200), suggestion: path }),
  'host.copy': returns<null>()({ text: z.string() }),
  'host.reveal': returns<null>()({ path }),
  /** Opens an http or https link in the browser, after asking. */
  'host.openLink': returns<null>()({ url: z.string().max(8192) }),
  'host.setAttention': returns<null>()({ notify: z.boolean(), keepInTray: z.boolean() }),
  'host.setTheme': returns<null>()({ theme: z.enum(['system', 'light', 'dark']) }),
};
