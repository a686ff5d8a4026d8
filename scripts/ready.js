/** Makes a checkout ready to run: installs its packages if they are missing or out of date, then builds it. */
import { existsSync, readFileSync } from 'node:fs';
import { node, root } from './run.js';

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
if (!upToDate && npm) node([npm, 'ci', '--include=dev']);
node(['scripts/build.js']);
