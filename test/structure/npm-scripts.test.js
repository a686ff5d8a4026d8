import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (name) => JSON.parse(readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8'));
const { scripts, allowScripts } = read('package.json');

test('no npm script relies on a pre-script, which ignore-scripts would skip', () => {
  expect(Object.keys(scripts).filter((name) => `pre${name}` in scripts)).toEqual([]);
});

test('allowScripts covers every package with an install script, or a strict npm would refuse to install', () => {
  const names = Object.entries(read('package-lock.json').packages)
    .filter(([, { hasInstallScript }]) => hasInstallScript)
    .map(([path]) => path.split('node_modules/').at(-1));
  expect(new Set(Object.keys(allowScripts))).toEqual(new Set(names));
});
