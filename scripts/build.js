/**
 * Compiles the product into dist/, and bundles the script of its pages and the command that agents get.
 * It only strips types: `tsc` checks them, and writes the declarations.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { root } from './run.js';

const { include, exclude } = JSON.parse(readFileSync(join(root, 'tsconfig.json'), 'utf8'));
const sources = include
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)))
  .filter((path) => /(?<!\.d)\.ts$/.test(path) && !exclude.some((folder) => path.startsWith(`${folder}/`)));

const { outputFiles } = buildSync({
  absWorkingDir: root,
  entryPoints: sources,
  outbase: '.',
  outdir: 'dist',
  platform: 'node',
  charset: 'utf8',
  write: false,
});
for (const { path, text } of outputFiles) {
  // esbuild leaves the extensions in import paths as they are.
  const code = text.replace(/(\b(?:from |import |import\(\s*)"\.[^"]*)\.ts"/g, '$1.js"');
  // A marathon that is under way may be loading the file.
  if (existsSync(path) && readFileSync(path, 'utf8') === code) continue;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, code);
}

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
