/** Installs the locked packages that a checkout lacks. With --omit=dev, it installs only those that a run needs. */
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './run.js';

const modules = join(root, 'node_modules');
const omitsDev = process.argv.includes('--omit=dev');

/**
 * @param {string} lockfile
 * @returns {Record<string, { version?: string, optional?: boolean, dev?: boolean, devOptional?: boolean }>}
 */
function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

const installed = packagesIn(join(modules, '.package-lock.json'));
const missing = Object.entries(packagesIn(join(root, 'package-lock.json'))).filter(
  ([path, { version, optional, dev, devOptional }]) =>
    path !== '' && !optional && !(omitsDev && (dev || devOptional)) && installed[path]?.version !== version,
);
// A link leads to another checkout's packages, which are not ours to change.
if (missing.length === 0 || lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) process.exit();

console.error(
  `Installing the packages that ${omitsDev ? 'a run' : 'development'} needs (${missing.length} missing)...`,
);
// npm 11 hands this setting of the user's down to scripts, and then refuses it in a project.
delete process.env.npm_config_allow_scripts;
// Without its peers, the OpenAI SDK does not bring the AWS SDK.
const which = omitsDev ? ['--omit=dev', '--legacy-peer-deps'] : ['--include=dev'];
// As a step of `npm pack` or of an install from git, npm would inherit that command's flags.
const here = ['--global=false', '--dry-run=false', '--prefix', root];
// Unlike `npm ci`, this keeps what is there, and so SQLite's addon.
run('npm', [
  'install',
  '--no-save',
  '--ignore-scripts',
  '--prefer-offline',
  '--no-audit',
  '--no-fund',
  ...which,
  ...here,
]);

// Source maps take a sixth of the space, and a run reads none.
if (omitsDev)
  for (const path of readdirSync(modules, { recursive: true, encoding: 'utf8' }))
    if (/\.[cm]?[jt]s\.map$/.test(path)) rmSync(join(modules, path));
