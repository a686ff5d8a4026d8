/** Compiles the product into dist/, and bundles the script of its pages and the command that agents get. */
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');

const { status } = spawnSync(process.execPath, [tsc], { cwd: root, stdio: 'inherit' });
if (status !== 0) process.exit(status ?? 1);
buildSync({
  absWorkingDir: root,
  entryPoints: ['reports/html/browser/script.ts'],
  outdir: 'dist/reports/html/browser',
  bundle: true,
  format: 'esm',
});
buildSync({
  absWorkingDir: root,
  entryPoints: ['cli/agent-main.ts'],
  outfile: 'dist/agent-command.js',
  bundle: true,
  platform: 'node',
  banner: { js: '#!/usr/bin/env node' },
});
