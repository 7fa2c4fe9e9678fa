import { existsSync } from 'node:fs';
import { expect } from '@playwright/test';
import Sqlite from 'better-sqlite3';

function countViewers(library: string): unknown {
  if (!existsSync(`${library}.approvals`)) return 0;
  const approvals = new Sqlite(`${library}.approvals`, { readonly: true });
  try {
    return approvals.prepare('SELECT count(*) FROM attendants').pluck().get();
  } finally {
    approvals.close();
  }
}

/** A window or `serve` shows itself a moment before hooks wait for it. */
export async function viewerSoon(library: string, count = 1): Promise<void> {
  await expect(() => expect(countViewers(library)).toBe(count)).toPass({ timeout: 60_000 });
}
