import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { codeOf } from '../../changes/layout.ts';
import { changesOf } from '../../changes/library.ts';
import { lintFile, lintTrustedFile } from '../../changes/lint.ts';
import { namesLookRight } from '../../changes/name-check.ts';
import { Pipeline } from '../../changes/pipeline.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';

test.each([
  ['a name that is gone', 'export const f = () => gone;'],
  ['a name that is declared twice', 'export const a = 1; const a = 2;'],
  ['a function that is declared twice', 'export function f() { function g() {} function g() {} return g; }'],
  ['an unused constant', 'const a = 1; export const b = 2;'],
  ['an unused local with the name of an export', 'export function f() { const f = 1; }'],
  ['an unused import', "import { a } from './a.js';"],
  ['an unused last parameter', 'export const f = (a, b) => a;'],
  ['an unused field of a parameter', 'export const f = ({ a }, b) => b;'],
  ['a counter that nothing reads', 'export function f() { let n = 0; n += 1; }'],
  ['an assignment to a constant', 'export function f() { const a = 1; a = 2; return a; }'],
  ['a let that is never assigned again', 'export function f() { let a = 1; return a; }'],
  ['a global that the sandbox lacks', 'export const f = () => Intl;'],
])('trusted code with %s gets the words of ESLint', async (_, text) => {
  const problems = await lintTrustedFile('index.js', text);
  expect(problems).not.toEqual([]);
  expect(problems).toEqual(await lintFile('index.js', text));
});

test.each(['shop', 'stream', 'rail'])('no change of %s needs ESLint', (name) => {
  const app = loadApp(name);
  const files = app.services.flatMap(({ name: service }) =>
    changesOf(app, service).flatMap(({ after, slug }) =>
      Object.entries(codeOf(app, after, service)).map(([path, text]) => [`${slug}: ${path}`, text]),
    ),
  );
  expect([...new Map(files.map(([where, text]) => [text, where]))].filter(([text]) => !namesLookRight(text))).toEqual(
    [],
  );
});

test.each([
  ['untrusted', false, 'lint'],
  ['everything', true, 'lint'],
  ['untrusted', true, undefined],
])('when %s is linted, a loose comparison with trusted: %s fails at %s', async (linted, trusted, gate) => {
  const app = loadApp('shop');
  const pipeline = new Pipeline(app, { outside: (work) => work() }, {}, () => nativeEngine, [], linted);
  const edits = [{ kind: 'text', path: 'shop/services/cart/index.js', find: 'sku !== sku', replace: 'sku != sku' }];
  const checked = await pipeline.check('cart', [{ author: 'a', message: 'm', edits, trusted }]);
  expect(checked.failure?.gate).toBe(gate);
});
