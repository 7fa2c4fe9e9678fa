import { z } from 'zod';
import type { AppInfo, LauncherStatus, DemoRun } from '../model/installation.ts';
import type { AddReport, FoundStore, Store, SyncReport } from '../model/store.ts';
import { id, path, returns } from './method.ts';

export const STORE_METHODS = {
  'app.info': returns<AppInfo>()({}),
  'launcher.get': returns<LauncherStatus>()({}),
  /** Points the launcher at this Stepback, as opening the window or `serve` does. */
  'launcher.write': returns<null>()({}),

  /** Stores in their usual places that have not been added. */
  'stores.discover': returns<FoundStore[]>()({}),
  'stores.list': returns<Store[]>()({}),
  'stores.add': returns<AddReport>()({ paths: z.array(path).min(1) }),
  'stores.sync': returns<SyncReport>()({}),
  /** Stops reading a store. */
  'stores.remove': returns<null>()({ id, history: z.enum(['keep', 'delete']).default('keep') }),
  /** `values` has the inputs of the store's pairing form, by name. */
  'stores.pair': returns<Store>()({ id, values: z.record(z.string(), z.string()) }),
  'examples.load': returns<AddReport>()({}),
  /** Deletes the example copies, their history and their forks. */
  'examples.remove': returns<null>()({}),
  /** Makes a new run for the demo agent, or reads the one that `run` names, which may be a fork. */
  'demo.prepare': returns<DemoRun>()({ run: id.optional() }),
  /** Also starts the agent, which lives no longer than the engine. */
  'demo.start': returns<DemoRun>()({ run: id.optional() }),
};
