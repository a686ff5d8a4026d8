import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { InputError, messageOf } from './errors.ts';

const ADDON = 'build/Release/better_sqlite3.node';
const SOURCES = ['package.json', 'binding.gyp', 'deps', 'src'];
const MAX_OUTPUT_LINES = 30;
/**
 * Optimizing takes minutes, which no run wins back. Without it, GCC spends most of its time on checking the indentation
 * of SQLite's one huge file.
 */
const QUICK_FLAGS = '-O0 -Wno-misleading-indentation';

function packageFolder(): string {
  return dirname(createRequire(import.meta.url).resolve('better-sqlite3/package.json'));
}

/** Builds the native part of better-sqlite3 if npm has not, as when it runs no install scripts. */
export function ensureSqliteAddon(folder = packageFolder()): void {
  if (existsSync(join(folder, ADDON))) return;
  process.stderr.write('Setting up SQLite, once. With no prebuilt binary, it compiles for up to half a minute...\n');
  try {
    buildAddon(folder);
  } catch (error) {
    throw new InputError(
      `cannot set up SQLite: ${messageOf(error)}\n` +
        `It needs npm, write access to ${folder} and, with no prebuilt binary, Python, make and a C++ compiler. ` +
        'Try again when it has them, or run "npm run install" in that folder as its owner.',
    );
  }
}

/** It works in a copy, so that another process never sees half an addon, and no object files are left. */
function buildAddon(folder: string): void {
  const { CFLAGS = '', CXXFLAGS = '' } = process.env;
  const copy = mkdtempSync(join(folder, 'building-'));
  try {
    for (const name of SOURCES) cpSync(join(folder, name), join(copy, name), { recursive: true });
    // The package's own script downloads a binary or compiles one.
    const { status, error, stdout, stderr } = spawnSync('npm', ['run', 'install'], {
      cwd: copy,
      env: { ...process.env, CFLAGS: `${QUICK_FLAGS} ${CFLAGS}`, CXXFLAGS: `${QUICK_FLAGS} ${CXXFLAGS}` },
      encoding: 'utf8',
    });
    if (error) throw error;
    if (status !== 0) throw new Error(`its build failed:\n${lastLines(stdout + stderr)}`);
    mkdirSync(dirname(join(folder, ADDON)), { recursive: true });
    renameSync(join(copy, ADDON), join(folder, ADDON));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

function lastLines(output: string): string {
  return output.trimEnd().split('\n').slice(-MAX_OUTPUT_LINES).join('\n');
}
