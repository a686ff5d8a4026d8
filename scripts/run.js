import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const TSC = `${root}node_modules/typescript/bin/tsc`;

/**
 * Runs a program with its output on stderr, so that `npm start -- --json` prints only data on stdout. Exits if it fails.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string[]} args */
export function node(...args) {
  run(process.execPath, args);
}
