/** Builds the package for npm, which gives neither `pack` nor a global install from git what the build needs. */
import { existsSync } from 'node:fs';
import { node, root } from './run.js';

const { npm_execpath: npm, npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;

// npm would put a link to its temporary clone in the place of the folder that it is filling.
if (process.env._PACOTE_NO_PREPARE_ && isGlobal === 'true' && copies !== 'true') {
  console.error('marathon: npm spoils a global install from git unless you add --install-links');
  process.exit(1);
}
if (npm && !existsSync(`${root}node_modules/typescript`))
  node([npm, 'ci', '--include=dev', '--ignore-scripts', '--global=false', '--dry-run=false', '--prefix', root]);
node(['scripts/build.js']);
