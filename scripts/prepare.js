/** Builds the package for npm, which gives neither `pack` nor a global install from git what the build needs. */
import { copyFileSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { node, root } from './run.js';

const { npm_execpath: npm, npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: fromGit } = process.env;

/**
 * @param {string} folder
 * @param {string} which
 */
function install(folder, which) {
  if (npm) node([npm, 'ci', which, '--ignore-scripts', '--global=false', '--dry-run=false', '--prefix', folder]);
}

// In a global install from git, npm puts a link to its temporary clone in the place of the folder that it is filling.
const home = join(prefix, 'lib', 'node_modules', 'marathon-sre');
const displaced =
  fromGit && existsSync(home) && lstatSync(home).isSymbolicLink() && realpathSync(home) === realpathSync(root);
if (displaced) {
  rmSync(home);
  mkdirSync(home);
}
if (!existsSync(join(root, 'node_modules', 'typescript'))) install(root, '--include=dev');
node(['scripts/build.js']);
if (displaced) {
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(root, file), join(home, file));
  install(home, '--omit=dev');
}
