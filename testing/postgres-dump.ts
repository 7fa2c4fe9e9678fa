import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';

const DUMP = join(import.meta.dirname, '..', 'fixtures', 'langgraph-postgres', 'dump.sql');

/** What LangGraph's savers wrote, in a Postgres that runs in this process and listens on loopback. */
export async function servePostgresDump(): Promise<{ db: PGlite; url: string; stop(): Promise<void> }> {
  const db = await PGlite.create();
  await db.exec(readFileSync(DUMP, 'utf8'));
  const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 20 });
  await server.start();
  const url = `postgres://postgres@${server.getServerConn()}/postgres`;
  return { db, url, stop: () => server.stop().then(() => db.close()) };
}
