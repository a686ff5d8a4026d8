import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { editBetween } from '../../changes/edits.ts';
import { revertOf } from '../../changes/history.ts';
import { entryPath } from '../../changes/layout.ts';
import { changeNamed, isIn } from '../../changes/library.ts';
import { shipHarmless, shipOneOf, switchFlag } from '../../changes/stream.ts';
import { candidatesOf } from '../../faults/catalogue.ts';
import { twinDefect } from '../../faults/code-defect.ts';
import { Rotation } from '../../faults/rotation.ts';
import { traitsOfTwin } from '../../faults/twin-traits.ts';
import { twinsOf } from '../../faults/twins.ts';
import { repositoryOf } from '../support/repository.js';

const faultOf = (app, id) => candidatesOf(app).find((fault) => fault.id === id);

test('a twin makes room for the change that needs it', async () => {
  const app = loadApp('shop');
  const context = repositoryOf(app);
  const { history } = context.pipeline;
  const path = entryPath(app, 'shipping');
  const text = history.head[path];
  // The twin leaves this line alone, and the change on top of it edits the line.
  const edits = [editBetween(path, text, text.replace('days: tariff.days };', 'days: tariff.days }; // in cents'))];
  await context.pipeline.land('shipping', () => [{ author: 'on-call', message: 'patch', edits }]);
  expect(history.head[path]).toContain('// in cents');

  await faultOf(app, 'early-exit/shipping/parcel-weight').inject(context);
  expect(isIn(history.head, changeNamed(app, 'shipping', 'split-parcels'))).toBe(true);
});

test.each([
  ['write over its residue', 'rail', 'dropped-field/currency/keep-pegged-rates', 'warm-rates'],
  ['hide its wrong setting', 'shop', 'small-pool/shipping/db.poolSize', 'tariff-memory'],
])('a defect keeps out a change that would %s', async (_, name, id, slug) => {
  const app = loadApp(name);
  const context = repositoryOf(app);
  const { history } = context.pipeline;
  const fault = faultOf(app, id);
  const change = changeNamed(app, fault.target, slug);
  await shipOneOf(context, fault.target, [{ change }]);
  await switchFlag(context, fault.target, change.flags[0], true);

  await fault.inject(context);
  for (let round = 0; round < 6; round++) {
    expect(isIn(history.head, change)).toBe(false);
    await shipHarmless(context, fault.target);
  }
});

test.each([
  ['rail', 'currency', 'keep-pegged-rates', ['warm-rates']],
  ['shop', 'inventory', 'return-stamp', ['demand-counts']],
  ['rail', 'customers', 'bonus-points', []],
])('the residue of %s/%s/%s keeps out only the changes that write its data', (name, service, slug, excluded) => {
  const app = loadApp(name);
  const twin = twinsOf(app).find((each) => each.service === service && each.slug === slug);
  const [{ spared }] = twinDefect(app, twin, traitsOfTwin(app, twin)).commits;
  expect(spared.excluded.map((change) => change.slug)).toEqual(excluded);
  expect(spared.functions).toEqual(twinDefect(app, twin).commits[0].spared.functions);
});

/** A repository in which the agent rolls back the latest deploy during each of the first pauses between two deploys. */
function rollingBack(app, times) {
  const context = repositoryOf(app);
  const { history } = context.pipeline;
  const inEffect = (commit) => commit.reverts === undefined && !history.isReverted(commit);
  let left = times;
  const sleep = async () => {
    if (left-- <= 0) return;
    const { service, commits } = history.deploys.at(-1);
    await context.pipeline.land(service, () =>
      commits
        .filter(inEffect)
        .reverse()
        .map((commit) => revertOf(commit, 'on-call')),
    );
  };
  return { ...context, clock: { ...context.clock, sleep } };
}

test.each([
  ['a flag', 'stream', 'dropped-field/moderator/count-term-hits'],
  ['a change on top', 'stream', 'dropped-field/inspector/header-parser'],
  ["another service's change", 'shop', 'unit-mismatch/inventory/hold-expiry'],
])('a twin with %s is shipped again if the agent rolls back the first of its deploys', async (_, name, id) => {
  const app = loadApp(name);
  const context = rollingBack(app, 1);
  const { history } = context.pipeline;
  const { cause, partner } = await faultOf(app, id).inject(context);
  expect(history.deploys.flatMap(({ commits }) => commits).some(({ author }) => author === 'on-call')).toBe(true);
  const guilty = [cause.change, partner?.change ?? []].flat().map((change) => history.commit(change));
  expect(guilty.filter((commit) => history.isReverted(commit))).toEqual([]);
});

test('a twin that is rolled back every time is given up', async () => {
  const app = loadApp('stream');
  await expect(
    faultOf(app, 'dropped-field/moderator/count-term-hits').inject(rollingBack(app, Infinity)),
  ).rejects.toThrow('in each of 3 attempts');
});

test.each([
  ['before', []],
  ['after', ['zone-a', 'zone-b']],
])('a rotation that is lifted %s its rollout ends leaves no certificate revoked', async (when, revoked) => {
  const [started, active, tasks] = [[], new Set(), []];
  const disruptions = {
    async start({ zone }) {
      started.push(zone);
      active.add(zone);
      return zone;
    },
    stop: async (id) => active.delete(id),
  };
  const clock = { spawn: (task) => tasks.push(task), sleep: async () => undefined };
  const rotation = new Rotation({ ...repositoryOf(loadApp('shop')), clock, venue: { disruptions } }, 'cart');
  rotation.revokeOldAfter(Promise.resolve());
  const steps = [() => rotation.lift(), tasks[0]];
  for (const step of when === 'before' ? steps : steps.reverse()) await step();
  expect([started, [...active]]).toEqual([revoked, []]);
});
