import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const parent = dirname(dirname(fileURLToPath(import.meta.url)));

/** The folder that holds package.json, whether this code runs from source or from dist/. */
export const PRODUCT_ROOT: string = existsSync(join(parent, 'package.json')) ? parent : dirname(parent);

export const PRODUCT_VERSION: string = (
  JSON.parse(readFileSync(join(PRODUCT_ROOT, 'package.json'), 'utf8')) as { version: string }
).version;

/** Where the build has put a module. Threads and pods cannot load TypeScript, so they always run from there. */
export function builtPath(module: string): string {
  return join(PRODUCT_ROOT, 'dist', `${module}.js`);
}
