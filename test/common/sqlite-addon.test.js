import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../common/errors.ts';
import { ensureSqliteAddon } from '../../common/sqlite-addon.ts';
import { scratch } from '../support/scratch.js';

const ADDON = 'build/Release/better_sqlite3.node';

function packageThatRuns(install) {
  const folder = scratch();
  for (const name of ['deps', 'src']) mkdirSync(join(folder, name));
  writeFileSync(join(folder, 'binding.gyp'), '');
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ scripts: { install } }));
  return folder;
}

function watchStderr() {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  return write;
}

test('a missing addon is built once, unoptimized and with a notice, even where npm ignores scripts', () => {
  const notices = watchStderr();
  vi.stubEnv('npm_config_ignore_scripts', 'true').stubEnv('CFLAGS', '-pipe');
  onTestFinished(() => vi.unstubAllEnvs());
  const folder = packageThatRuns(`mkdir -p build/Release && touch build/sqlite3.o && echo "$CFLAGS" > ${ADDON}`);
  ensureSqliteAddon(folder);
  ensureSqliteAddon(folder);
  expect(notices.mock.calls).toEqual([[expect.stringContaining('Setting up SQLite')]]);
  expect(readFileSync(join(folder, ADDON), 'utf8')).toBe('-O0 -Wno-misleading-indentation -pipe\n');
  expect(readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()).toEqual([
    'binding.gyp',
    'build',
    'build/Release',
    ADDON,
    'deps',
    'package.json',
    'src',
  ]);
});

test('a failed build gives its output and the cure, and leaves no part of an addon', () => {
  watchStderr();
  const folder = packageThatRuns(`mkdir -p build/Release && touch ${ADDON} && echo "$((6 * 7)) errors" >&2 && exit 1`);
  expect(() => ensureSqliteAddon(folder)).toThrow(
    expect.objectContaining({
      constructor: InputError,
      message: expect.stringMatching(/42 errors.*Python, make and a C\+\+ compiler/s),
    }),
  );
  expect(readdirSync(folder).sort()).toEqual(['binding.gyp', 'deps', 'package.json', 'src']);
});
