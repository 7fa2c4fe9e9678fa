import { join } from 'node:path';

/** The installed package's folder. Every chunk of the built command is in its `dist/cli`. */
export const PACKAGE_FOLDER = join(import.meta.dirname, '..', '..');
export const COMMAND_PATH = join(PACKAGE_FOLDER, 'bin', 'stepback.js');
