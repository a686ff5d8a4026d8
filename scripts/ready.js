/** Makes a checkout ready to run: installs its packages if they are missing or out of date, then builds it. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs Node.js with its output on stderr, so that `npm start -- --json` prints only data on stdout.
 * @param {string[]} args
 */
function node(args) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} path
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(path) {
  return existsSync(root + path) ? JSON.parse(readFileSync(root + path, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');
const upToDate = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);
const npm = process.env.npm_execpath;
if (!process.argv.includes('--to-build')) {
  if (!upToDate && npm) node([npm, 'ci', '--include=dev']);
} else if (npm && !existsSync(`${root}node_modules/typescript`)) {
  // npm gives neither `pack` nor a global install from git the packages that the build needs.
  node([npm, 'ci', '--include=dev', '--ignore-scripts', '--global=false', '--dry-run=false', '--prefix', root]);
}
node(['scripts/build.js']);
