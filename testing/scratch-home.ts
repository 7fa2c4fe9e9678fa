// Runs before every test file, so that no test can reach the machine's own agent folders or library.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { scratchEnvironment } from './scratch-environment.ts';

const home = mkdtempSync(join(tmpdir(), 'stepback-home-'));
const environment = scratchEnvironment(home);
for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
Object.assign(process.env, environment);

afterAll(() => rmSync(home, { recursive: true, force: true }));
