import { z } from 'zod';
import type { ExportSummary } from '../model/exchange.ts';
import { EXPORT_FORMATS } from '../model/export-formats.ts';
import type { AddReport } from '../model/store.ts';
import { id, path, returns } from './method.ts';

const exportTarget = {
  id: z.union([id, z.array(id).min(1)]),
  format: z.enum(EXPORT_FORMATS).default('bundle'),
  redact: z.boolean().default(false),
};

export const EXCHANGE_METHODS = {
  /** `id` is a session's or a checkpoint's, or a list of them. */
  'exports.plan': returns<{ fileName: string }>()(exportTarget),
  /** Makes the whole export, and keeps none of it. A later preview ends one that is under way. */
  'exports.preview': returns<ExportSummary>()(exportTarget),
  'exports.write': returns<ExportSummary & { path: string }>()({ ...exportTarget, path }),
  /** `stores.add` does the same for a path that it can tell is a bundle. */
  'bundles.import': returns<AddReport>()({ paths: z.array(path).min(1) }),
};
