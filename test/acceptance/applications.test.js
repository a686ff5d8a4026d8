import { beforeAll, describe, expect, test } from 'vitest';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { Gates } from '../../changes/gates.ts';
import { shipHarmless } from '../../changes/stream.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';
import { playScript } from '../support/play.js';
import { repositoryOf } from '../support/repository.js';

const SECONDS = 600;

/** The application after a great many harmless commits to each of its services. */
async function muchChanged(app) {
  const context = repositoryOf(app);
  for (const { name: service } of app.services)
    for (let deploy = 0; deploy < 5; deploy++) await shipHarmless(context, service);
  return { ...app, files: context.pipeline.history.head };
}

describe.each(APP_NAMES)('%s', (name) => {
  const app = loadApp(name);
  let changed;
  beforeAll(async () => {
    changed = await muchChanged(app);
  }, 600_000);

  test('every service has unit tests, and passes the gates before and after harmless commits', async () => {
    const modules = Object.fromEntries(Object.entries(app.files).filter(([path]) => path.endsWith('.js')));
    const gates = new Gates(app);
    const problems = [];
    for (const { name: service } of app.services) {
      const results = await nativeEngine.test(modules, `${name}/services/${service}/index.test.js`);
      if (results.length < 2) problems.push(`${service} has too few tests`);
      for (const { files } of [app, changed]) problems.push((await gates.check(files, service, nativeEngine)) ?? []);
    }
    expect(problems.flat()).toEqual([]);
  });

  // A change may add or save calls, so the plan is held against the application as it is written.
  test('it serves its planned traffic', async () => {
    const [rates, reached] = [{}, new Set()];
    const look = async ({ use }) => {
      const { series } = await use('query_metrics', { metric: 'requests', overSeconds: SECONDS, stepSeconds: SECONDS });
      for (const { service, values } of series) rates[service] = (rates[service] ?? 0) + values[0] / 2;
    };
    await playScript({ config: { app: name }, seconds: SECONDS + 30, script: { [SECONDS]: look } });
    expect(app.services.filter((each) => Math.abs(rates[each.name] / each.plannedRps - 1) > 0.25)).toEqual([]);
    for (const { through } of app.journeys) for (const target of through) reached.add(target);
    expect(app.services.filter((each) => !reached.has(each.name))).toEqual([]);
  });

  test('after those commits it serves its users with no failure, and with no alert of traffic or any other', async () => {
    const { of } = await playScript({ config: { app: name }, app: changed, seconds: SECONDS + 30 });
    const total = (field) => of('journeys.counted').reduce((all, tally) => all + tally[field], 0);
    expect(total('calls') / total('total')).toBeGreaterThanOrEqual(8);
    expect([total('failed'), total('slow'), of('alert.fired')]).toEqual([0, 0, []]);
  });
});

test('the applications differ in shape', () => {
  const shapeOf = ({ services, subscriptions, tables, entry }) => {
    const depthOf = (name) => 1 + Math.max(0, ...services.find((each) => each.name === name).calls.map(depthOf));
    const shared = tables.filter(({ sharedWith }) => sharedWith).length;
    return { services: services.length, depth: depthOf(entry), subscriptions: subscriptions.length, shared };
  };
  expect(APP_NAMES.map(loadApp).map(shapeOf)).toEqual([
    { services: 11, depth: 4, subscriptions: 5, shared: 0 },
    { services: 20, depth: 3, subscriptions: 15, shared: 0 },
    { services: 41, depth: 9, subscriptions: 2, shared: 6 },
  ]);
});
