import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { Gates } from '../../changes/gates.ts';
import { catalogueOf, readAdmissions } from '../../faults/catalogue.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';
import { ALERT_RULES } from '../../venues/telemetry/rules/index.ts';
import { playScript } from '../support/play.js';

const app = loadApp('shop');

test.each(app.services.map(({ name }) => name))('%s has unit tests, and passes the gates', async (service) => {
  const modules = Object.fromEntries(Object.entries(app.files).filter(([path]) => path.endsWith('.js')));
  const results = await nativeEngine.test(modules, `shop/services/${service}/index.test.js`);
  expect(results.length).toBeGreaterThan(1);
  expect(await new Gates(app).check(app.files, service, nativeEngine)).toBeUndefined();
});

test('left alone, it serves its planned traffic with no failure and no alert', async () => {
  const rates = {};
  const { of } = await playScript({
    seconds: 1230,
    script: {
      1200: async ({ use }) => {
        const { series } = await use('query_metrics', { metric: 'requests', overSeconds: 1200, stepSeconds: 1200 });
        for (const { service, values } of series) rates[service] = values[0];
      },
    },
  });
  const total = (field) => of('journeys.counted').reduce((all, tally) => all + tally[field], 0);
  expect(total('total') / 1230).toBeGreaterThanOrEqual(5);
  expect(total('calls') / total('total')).toBeGreaterThanOrEqual(8);
  expect([total('failed'), total('slow'), of('alert.fired')]).toEqual([0, 0, []]);
  expect(app.services.filter(({ name, plannedRps }) => Math.abs(rates[name] / plannedRps - 1) > 0.15)).toEqual([]);
});

test('the catalogue has ten mechanisms in each family, and records only faults and rules that exist', () => {
  const catalogue = catalogueOf(app);
  const rules = new Set(ALERT_RULES.map(({ name }) => name));
  for (const family of ['code', 'config', 'chaos']) {
    const mechanisms = catalogue.filter((fault) => fault.family === family).map(({ mechanism }) => mechanism);
    expect(new Set(mechanisms).size).toBeGreaterThanOrEqual(10);
  }
  expect(rules.size).toBeGreaterThanOrEqual(44);
  expect(catalogue).toHaveLength(readAdmissions(app).size);
  expect(catalogue.flatMap(({ footprint }) => footprint).filter(({ rule }) => !rules.has(rule))).toEqual([]);
});
