import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { loadPathOf } from '../../apps/repository.ts';
import { loadOf, measureCalls } from '../../orchestrator/admission/embedded/load.ts';
import { failingShare } from '../../orchestrator/admission/embedded/screen.ts';

const app = loadApp('shop');

test('the screen gives the share of journeys that a defect breaks, and none for sound code', async () => {
  const path = 'shop/services/cart/index.js';
  const failing = (chance) => {
    const route = /export async function \w+\(ctx, .*\) \{\n/;
    const text = app.files[path].replace(
      new RegExp(route, 'g'),
      `$&if (ctx.random() < ${chance}) throw new Error();\n`,
    );
    return failingShare(app, { ...app.files, [path]: text }, 'cart');
  };
  expect([await failing(0), await failing(1)]).toEqual([0, 1]);
  expect(await failing(0.15)).toSatisfy((share) => share > 0 && share < 1);
});

test("measuring shop's load gives its load.json", async () => {
  const measured = [...(await measureCalls(app))].map(([service, calls]) => [service, loadOf(calls)]);
  expect(Object.fromEntries(measured)).toEqual(JSON.parse(readFileSync(loadPathOf('shop'), 'utf8')));
});
