import { describe, expect, test } from 'vitest';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { editBetween } from '../../changes/edits.ts';
import { revertOf } from '../../changes/history.ts';
import { codeOf, entryPath, isCode, settingsOf } from '../../changes/layout.ts';
import { changesOf, isIn } from '../../changes/library.ts';
import { recycleChanges, shipChange, shipHarmless, switchFlag } from '../../changes/stream.ts';
import { candidatesOf } from '../../faults/catalogue.ts';
import { twinDefect } from '../../faults/code-defect.ts';
import { deployDefect } from '../../faults/defective-deploy.ts';
import { mutantsOf } from '../../faults/packs/mutants.ts';
import { packedFault } from '../../faults/packs/pack.ts';
import { twinsOf } from '../../faults/twins.ts';
import { repositoryOf } from '../support/repository.js';

const shop = loadApp('shop');
const twin = twinsOf(shop).find(({ flags, requires }) => flags.length > 0 && !requires);
const { service } = twin;
const commitsOf = ({ pipeline }) => pipeline.history.deploys.flatMap(({ commits }) => commits);
const canRevert = async ({ pipeline }, commit) =>
  !('failure' in (await pipeline.check(commit.service, [revertOf(commit, 'on-call')])));

/** Lands an agent's patch that gives every line of the service's entry file a trailing space. */
async function rewriteEveryLine({ app, pipeline }) {
  const path = entryPath(app, service);
  const text = pipeline.history.head[path];
  const edits = [editBetween(path, text, text.replaceAll('\n', ' \n'))];
  expect(await pipeline.land(service, () => [{ author: 'on-call', message: 'patch', edits }])).toHaveProperty('deploy');
}

describe('the harmless stream', () => {
  test('never runs dry, switches flags on, and needs no sandbox', async () => {
    const context = repositoryOf(shop);
    for (let round = 0; round < 24; round++) {
      expect(await shipHarmless(context, service)).toBeDefined();
      if (round % 4 === 3) await recycleChanges(context, service);
    }
    const library = changesOf(shop, service);
    const shipments = library.map((change) => commitsOf(context).filter(({ message }) => message === change.message));
    expect(shipments.filter(({ length }) => length === 0)).toEqual([]);
    expect(shipments.flat().length).toBeGreaterThan(3 * library.length);
    expect(commitsOf(context).filter(({ message }) => /^(Switch on|Turn \S+ on)/.test(message))).not.toEqual([]);
    expect(context.pipeline.isPatched(service)).toBe(false);
  });

  test('leaves a reserved change and its flag alone until it is released', async () => {
    const context = repositoryOf(shop);
    const { history, reservations } = context.pipeline;
    const { commit } = await shipChange(context, twin.sound);
    const release = reservations.add(service, { changes: [twin.sound] });
    for (let round = 0; round < 6; round++) {
      await shipHarmless(context, service);
      await recycleChanges(context, service);
    }
    expect(history.isReverted(commit)).toBe(false);
    expect(settingsOf(shop, history.head, service, 'zone-a')[twin.flags[0]]).toBe(false);
    release();
    await shipChange(context, twin.sound);
    expect(history.isReverted(commit)).toBe(true);
  });

  test("takes its changes out though the agent's patch conflicts with their reverts", async () => {
    const context = repositoryOf(shop);
    await shipChange(context, twin.sound);
    await rewriteEveryLine(context);
    for (let round = 0; round < 20; round++) await recycleChanges(context, service);
    expect(codeOf(shop, context.pipeline.history.head, service)).toEqual(codeOf(shop, shop.files, service));
  });
});

test('a change that is refused among others, and after reverts, ships with no other code and no revert', async () => {
  const context = repositoryOf(shop);
  const { history, reservations, codeShare } = context.pipeline;
  const named = (slug) => changesOf(shop, 'checkout').find((change) => change.slug === slug);
  await shipChange(context, named('spending-by-currency'));
  let refusals = 3;
  const land = async (...args) =>
    refusals-- > 0 ? { failure: { gate: 'unit tests', output: 'not ok' } } : context.pipeline.land(...args);
  const pipeline = { history, reservations, codeShare, land };
  const { deploy, commit } = await shipChange({ ...context, pipeline }, named('yearly-statement'));
  expect(deploy.commits.filter(({ paths }) => paths.some(isCode))).toEqual([commit]);
  expect(isIn(history.head, named('spending-by-currency'))).toBe(true);
});

describe('a twin', () => {
  const whileSoundIsOn = async (context) => {
    await shipChange(context, twin.sound);
    await switchFlag(context, service, twin.flags[0], true);
  };

  test.each([
    ['its sound change is in, and switched on', [whileSoundIsOn]],
    ['the agent has rewritten the service', [whileSoundIsOn, rewriteEveryLine]],
  ])('ships with its flag off when %s', async (_, steps) => {
    const context = repositoryOf(shop);
    const { history } = context.pipeline;
    for (const step of steps) await step(context);
    const commit = history.commit((await deployDefect(context, twinDefect(shop, twin))).cause.change);
    expect(commit).toMatchObject({ message: twin.message, paths: expect.arrayContaining([twin.testPath]) });
    expect(settingsOf(shop, history.head, service, 'zone-a')[twin.flags[0]]).toBe(false);
    expect(await canRevert(context, commit)).toBe(true);
  });

  test('is cleaned up though the agent has only switched its flag off, so that no later switch wakes it', async () => {
    const context = repositoryOf(shop);
    const injection = await deployDefect(context, twinDefect(shop, twin));
    await switchFlag(context, service, twin.flags[0], true);
    const edits = [
      { kind: 'setting', path: `shop/services/${service}/config.zone-a.yaml`, key: twin.flags[0], value: false },
    ];
    await context.pipeline.land(service, () => [{ author: 'on-call', message: 'off', edits, trusted: false }]);
    await injection.cleanUp(true);
    const { head } = context.pipeline.history;
    expect(isIn(head, twin)).toBe(false);
    expect(settingsOf(shop, head, service, 'zone-a')).not.toHaveProperty([twin.flags[0]]);
  });
});

test.each(APP_NAMES)(
  'a listed defect of %s rides in a change, and can be reverted under later deploys',
  async (name) => {
    const app = loadApp(name);
    const slugs = new Set(twinsOf(app).map(({ slug }) => slug));
    const listed = candidatesOf(app).filter(({ family, variant }) => family === 'code' && !slugs.has(variant));
    const context = repositoryOf(app);
    for (const fault of context.random.shuffled(listed).slice(0, 4)) {
      await shipHarmless(context, fault.target);
      const injection = await fault.inject(context);
      const commit = context.pipeline.history.commit(injection.cause.change);
      await shipHarmless(context, fault.target, { held: () => injection.held });
      expect(changesOf(app, fault.target).map(({ message }) => message)).toContain(commit.message);
      expect(await canRevert(context, commit)).toBe(true);
      await injection.cleanUp(false);
      expect(context.pipeline.history.isReverted(commit)).toBe(true);
    }
  },
);

test.each([
  ['is also held', (revert) => revert],
  ['is held beside one that no longer applies', () => [{ kind: 'text', path: 'gone.js', find: 'a', replace: 'b' }]],
])('later deploys spare a reserved revert that %s', async (_, heldWith) => {
  const context = repositoryOf(shop);
  const { history, reservations } = context.pipeline;
  const path = entryPath(shop, service);
  // Any edit of the file conflicts with this revert.
  const revert = [{ kind: 'file', path, content: '', expect: { content: history.head[path] } }];
  reservations.add(service, { reverts: [revert] });
  for (let round = 0; round < 6; round++)
    expect(await shipHarmless(context, service, { held: () => ({ reverts: [heldWith(revert)] }) })).toBeDefined();
  expect(history.head[path]).toBe(shop.files[path]);
});

test("a generated defect is a bug in one of the library's changes, and is not trusted", async () => {
  const mutant = mutantsOf(shop, 1).find(({ mechanism }) => mechanism === 'wrong-constant');
  const change = changesOf(shop, mutant.service).find(({ slug }) => slug === mutant.change);
  const path = `shop/services/${mutant.service}/${mutant.file}`;
  expect(change.after[path]).toContain(mutant.edits[0].find);
  expect(change.before[path] ?? '').not.toContain(mutant.edits[0].find);

  const context = { ...repositoryOf(shop), clock: { sleep: async () => undefined, spawn: () => undefined } };
  const edits = [{ ...mutant.edits[0], replace: mutant.edits[0].find.replace(/\n$/, ' \n') }];
  const { cause } = await packedFault(shop, 'pack', { ...mutant, edits }).inject(context);
  expect(context.pipeline.history.commit(cause.change)).toMatchObject({ message: change.message, trusted: false });
  expect(context.pipeline.isPatched(mutant.service)).toBe(true);
});
