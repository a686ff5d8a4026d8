import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { applies, applyEdits, editBetween } from '../../changes/edits.ts';
import { Gates } from '../../changes/gates.ts';
import { harmlessCommits } from '../../changes/harmless.ts';
import { Random } from '../../common/random.ts';
import { editsOf, serviceOf } from '../../faults/code.ts';
import { MECHANISMS } from '../../faults/mechanisms.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';

const app = loadApp('shop');
const gates = new Gates(app);
const defects = MECHANISMS.flatMap(({ name, sitesOf }) =>
  (sitesOf?.(app) ?? []).map((site) => ({
    name: `${name}/${site.in}`,
    service: serviceOf(site),
    edits: editsOf(app, site),
  })),
);

function afterHarmlessCommits(tree, service, random) {
  const commits = harmlessCommits({ app, random, service, heldSettings: [] }, tree, 5);
  return applyEdits(
    tree,
    commits.flatMap(({ edits }) => edits),
  ).tree;
}

test('every defect passes lint and unit tests among harmless commits, and can be reverted after more', async () => {
  const problems = [];
  for (const { name, service, edits } of defects) {
    const random = Random.stream(1, name);
    const { tree, inverse } = applyEdits(afterHarmlessCommits(app.files, service, random), edits);
    const later = afterHarmlessCommits(tree, service, random);
    const failure = await gates.check(later, service, nativeEngine);
    if (failure || !applies(later, inverse)) problems.push({ name, failure });
  }
  expect(defects.length).toBeGreaterThan(40);
  expect(problems).toEqual([]);
});

test('no harmless rewrite takes away the anchor of a defect or of its revert', () => {
  const clashes = app.rewrites.flatMap(([file, find, replace]) => {
    const rewrite = [{ kind: 'text', path: `shop/services/${file}`, find, replace }];
    const clashesWith = ({ edits }) => {
      const { tree, inverse } = applyEdits(app.files, edits);
      const later = applies(tree, rewrite) ? applyEdits(tree, rewrite).tree : tree;
      return !applies(applyEdits(app.files, rewrite).tree, edits) || !applies(later, inverse);
    };
    return defects.filter(clashesWith).map(({ name }) => `${name} and ${find}`);
  });
  expect(clashes).toEqual([]);
});

test('the edit between any two texts gives the second, and its inverse the first', () => {
  const text = fc.array(fc.constantFrom('a', 'b', 'a\n', '\n', '$&')).map((parts) => parts.join(''));
  const property = fc.property(text, text, (before, after) => {
    const { tree, inverse } = applyEdits({ file: before }, [editBetween('file', before, after)]);
    expect([tree.file, applyEdits(tree, inverse).tree.file]).toEqual([after, before]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
