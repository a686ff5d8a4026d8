import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { applyEdits } from '../../changes/edits.ts';
import { forwardPatch, hasBug } from '../../faults/forward-patch.ts';
import { traitsOfTwin } from '../../faults/twin-traits.ts';
import { twinsOf } from '../../faults/twins.ts';

test.each(['shop', 'stream', 'rail'])('the forward patch of each twin of %s gives its sound change', (name) => {
  for (const twin of twinsOf(loadApp(name))) {
    const edits = forwardPatch(twin.after, twin).arguments.edits.map((edit) =>
      'find' in edit
        ? { kind: 'text', ...edit }
        : { kind: 'file', path: edit.path, content: edit.content ?? undefined },
    );
    expect(applyEdits(twin.after, edits).tree).toEqual(twin.sound.after);
    expect([twin.before, twin.after, twin.sound.after].map((tree) => hasBug(tree, twin))).toEqual([false, true, false]);
  }
});

test.each([
  [{ Wake: 'features.x' }, 'a twin has no trailer "Wake"'],
  [{ Wakes: 'features.x' }, '"features.x" is no flag of its change'],
  [{ 'Needed-by': 'nothing' }, 'pricing has no change "nothing"'],
  [{ With: 'pricing/other' }, '"With:" must name a change of another service'],
  [{ Residue: 'rows orders' }, 'pricing has no table "orders"'],
  [{ Residue: 'dead-letters order.placed' }, 'pricing has no subscription to "order.placed"'],
  [{ Residue: 'files' }, 'write "Residue:" with'],
])('the trailer %j is refused', (trailers, message) => {
  const app = loadApp('shop');
  const twin = twinsOf(app).find(({ service }) => service === 'pricing');
  expect(() => traitsOfTwin(app, { ...twin, trailers })).toThrow(`${twin.path}: ${message}`);
});
