import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeContext } from '../../apps/lib/testing.js';
import { APP_NAMES, loadApp } from '../../dist/apps/index.js';
import { codeOf } from '../../dist/changes/layout.js';
import { changesOf } from '../../dist/changes/library.js';
import { twinsOf } from '../../dist/faults/twins.js';
import { checkMasking } from '../../scripts/change-checks/masking.js';
import { withMergeable } from '../../scripts/change-checks/trees.js';
import { thinned } from '../support/sample.js';
import { scratch } from '../support/scratch.js';

test.each(thinned(APP_NAMES, 3))('no harmless change of %s hides a defect', async (name) => {
  const app = loadApp(name);
  const hidden = [];
  const report = { fail: (defect, reason) => hidden.push(`${defect}: ${reason}`) };
  for (const service of app.services) await checkMasking(app, service.name, twinsOf(app), report);
  expect(hidden).toEqual([]);
});

test('the bug that prunes the search index still does so when related products are remembered', async () => {
  const shop = loadApp('shop');
  const twin = twinsOf(shop).find(({ slug }) => slug === 'prune-postings');
  const remembering = changesOf(shop, 'search').find(({ slug }) => slug === 'remember-related');
  const { tree, merged } = withMergeable(shop.files, [twin, remembering]);
  expect(merged).toHaveLength(2);
  const folder = scratch();
  for (const [path, text] of Object.entries(codeOf(shop, tree, 'search')))
    writeFileSync(join(folder, basename(path)), text);
  const { related } = await import(join(folder, 'index.js'));
  const ctx = fakeContext({
    config: { 'features.pruneIndex': true, 'features.rememberRelated': true },
    tables: { postings: { lamp: { term: 'lamp', skus: ['a', 'b', 'c', 'd', 'e', 'f', 'g'] } } },
    calls: {
      'catalog.get': ({ sku }) => ({ sku, name: 'Lamp' }),
      'catalog.getMany': ({ skus }) => ({ products: skus.map((sku) => ({ sku })) }),
    },
  });
  await related(ctx, { sku: 'a' });
  expect(ctx.tables.postings.lamp.skus).toEqual(['a', 'b', 'c', 'd', 'e']);
});
