/** Builds the package for npm: after `npm ci`, and for `npm pack`, `npx marathon` and an install from git. */
import { existsSync } from 'node:fs';
import { node, TSC } from './run.js';

// npm would install its temporary clone, as a link or a copy, in the place of the folder that it is filling.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error('marathon: npm spoils a global install from git; run npm pack on the URL, and install that tarball');
  process.exit(1);
}
node('scripts/install.js', '--omit=dev');
node('scripts/build.js');
// A package that can be imported gets its declarations: `prepack` installs TypeScript, and so does a local install from git.
if (existsSync(TSC)) node(TSC, '--noCheck');
