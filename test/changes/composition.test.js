import fc from 'fast-check';
import { expect, test } from 'vitest';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { applyEdits, editBetween } from '../../changes/edits.ts';
import { equivalentsIn } from '../../changes/equivalents.ts';
import { filesIn } from '../../changes/layout.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';

test.each(APP_NAMES)('every derived rewrite of %s passes the unit tests', async (name) => {
  const { files } = loadApp(name);
  const failures = [];
  let rewrites = 0;
  for (const path of Object.keys(files).filter((each) => each.startsWith(name) && /(?<!\.test)\.js$/.test(each))) {
    const folder = path.replace(/[^/]+$/, '');
    const modules = filesIn(
      files,
      (each) => each.endsWith('.js') && (each.startsWith(folder) || each.startsWith('lib/')),
    );
    for (const [find, replace] of equivalentsIn(files[path])) {
      const { tree } = applyEdits(modules, [{ kind: 'text', path, find, replace }]);
      failures.push(...(await nativeEngine.test(tree, `${folder}index.test.js`)).filter(({ failure }) => failure));
      rewrites++;
    }
  }
  expect(rewrites).toBeGreaterThan(50);
  expect(failures).toEqual([]);
});

test('the edit between any two texts gives the second, and its inverse the first', () => {
  const text = fc.array(fc.constantFrom('a', 'b', 'a\n', '\n', '$&')).map((parts) => parts.join(''));
  const property = fc.property(text, text, (before, after) => {
    const { tree, inverse } = applyEdits({ file: before }, [editBetween('file', before, after)]);
    expect([tree.file, applyEdits(tree, inverse).tree.file]).toEqual([after, before]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
