import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { PRODUCT_ROOT } from '../../common/product.ts';
import { checkSites } from '../../faults/check-sites.ts';
import { MECHANISMS } from '../../faults/mechanisms.ts';
import { playScript } from '../support/play.js';

const mechanismsIn = (text) => MECHANISMS.map(({ name }) => name).filter((name) => text.includes(name));

test('faults/ names no application', () => {
  // `Random.stream` is a method and `changes/stream.ts` a module, and neither is an application.
  const name = new RegExp(`(?<!Random\\.|changes/)\\b(${APP_NAMES.join('|')})\\b`, 'i');
  const files = readdirSync(join(PRODUCT_ROOT, 'faults'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  expect(files.length).toBeGreaterThan(MECHANISMS.length);
  expect(
    files.filter((path) => name.test(`${path.slice(PRODUCT_ROOT.length)}\n${readFileSync(path, 'utf8')}`)),
  ).toEqual([]);
});

test('every folder with services is a listed application, and goes by the name of its folder', () => {
  const apps = join(PRODUCT_ROOT, 'apps');
  const folders = readdirSync(apps).filter((folder) => existsSync(join(apps, folder, 'services')));
  expect(APP_NAMES.toSorted()).toEqual(folders.toSorted());
  expect(APP_NAMES.map((name) => loadApp(name).name)).toEqual(APP_NAMES);
});

test.each([
  [{ code: { 'off-by-on': [] } }, 'no code mechanism "off-by-on"; did you mean off-by-one'],
  [{ config: { 'off-by-one': {} } }, 'no config mechanism "off-by-one"'],
  [{ code: { 'off-by-one': [{ file: 'crat/index.js' }] } }, 'no service "crat"'],
  [{ config: { 'tight-limit': { crat: {} } } }, 'no service "crat"'],
  [{ hidingChanges: { crat: {} } }, 'no service "crat"'],
  [{ clockSensitive: ['crat'] }, 'no service "crat"'],
  [{ polls: [{ service: 'crat' }] }, 'no service "crat"'],
])('the misspelt sites %j are refused', (sites, message) => {
  expect(() => checkSites(loadApp('shop'), sites)).toThrow(message);
});

test.each(APP_NAMES)("the sites of %s are in nothing that goes to a cluster's pods", async (name) => {
  const app = loadApp(name);
  expect(mechanismsIn(JSON.stringify(app))).toEqual([]);
  const options = { bundle: true, write: false, metafile: true, platform: 'node', format: 'esm' };
  const { metafile } = await build({ ...options, entryPoints: [app.journeysModule] });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs).toContainEqual(expect.stringContaining(`apps/${name}/journeys/`));
  expect(inputs.filter((path) => /apps\/[^/]+\/faults\//.test(path))).toEqual([]);
});

test('the repository tools do not show the sites or the record of admission', async () => {
  const paths = ['shop/faults/code.ts', 'shop/faults/admitted.json', 'shop/services/../faults/config.ts'];
  expect(paths.filter((path) => !existsSync(join(PRODUCT_ROOT, 'apps', path)))).toEqual([]);
  const read = [];
  const readAll = async ({ call }) => {
    for (const path of ['shop/services/cart/index.js', ...paths]) read.push((await call('read_source', { path })).ok);
  };
  await playScript({ script: { 30: readAll }, seconds: 60 });
  expect(read).toEqual([true, false, false, false]);
});
