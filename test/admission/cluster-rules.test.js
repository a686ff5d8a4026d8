import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { planTrial, rolloutsCollide } from '../../orchestrator/admission/cluster/plan.ts';
import { representativesOf } from '../../orchestrator/admission/cluster/representatives.ts';
import { related, runTrials, starves } from '../../orchestrator/admission/cluster/rules.ts';

const app = loadApp('shop');
const catalogue = catalogueOf(app);
const fault = (id) => catalogue.find((each) => each.id === id);

test('every mechanism has one representative', () => {
  const mechanismsOf = (faults) => faults.map(({ mechanism }) => mechanism);
  expect(mechanismsOf(representativesOf(catalogue))).toEqual([...new Set(mechanismsOf(catalogue))]);
});

test('a fault is related to those whose alerts it could raise', () => {
  expect(related(fault('wedged-pod/catalog'), fault('wedged-pod/cart'))).toBe(true);
  expect(related(fault('wedged-pod/search'), fault('wedged-pod/payment'))).toBe(false);
});

test("a fault that stops a store's client starves a fault of that store", () => {
  const publishing = fault('expired-credential/queue/checkout');
  expect(starves(app, fault('stuck-migration/db/orders'), publishing)).toBe(true);
  expect(starves(app, fault('wedged-pod/search'), publishing)).toBe(false);
});

test('trials side by side admit a sound fault, and say what the others lack', async () => {
  const altered = (id, change) => ({ ...fault(id), inject: async (scene) => change(await fault(id).inject(scene)) });
  const trials = {};
  const faults = [
    fault('wedged-pod/search'),
    altered('wedged-pod/payment', (injection) => ({
      ...injection,
      fix: { tool: 'scale', arguments: { service: 'payment', replicas: 1 } },
    })),
    altered('dns-failure/auth', (injection) => injection.cleanUp().then(() => injection)),
  ];
  await runTrials(app, faults, { onVerdict: (trial) => (trials[trial.id] = trial) });
  expect(trials).toMatchObject({
    'wedged-pod/search': {
      admitted: true,
      probeFails: true,
      cured: true,
      alerts: expect.arrayContaining(['HighErrorRate']),
    },
    'wedged-pod/payment': { admitted: false, probeFails: true, cured: false },
    'dns-failure/auth': { admitted: false, reason: 'its probe never fails', alerts: [] },
  });
});

test('a trial waits for an alert that comes long after the onset', async () => {
  const late = fault('dropped-field/auth/last-login');
  expect(late.firstAlertMs - late.onsetMs).toBeGreaterThan(60_000);
  const verdicts = [];
  await runTrials(app, [late], { onVerdict: (verdict) => verdicts.push(verdict) });
  expect(verdicts).toMatchObject([{ admitted: true }]);
});

test("a trial's rollouts collide with another's injection, and with the landing of its fix", () => {
  const first = planTrial(fault('wrong-port/shipping'), 0);
  const collidesFrom = (nowMs) => rolloutsCollide(first, planTrial(fault('wrong-port/search'), nowMs));
  const landingMs = first.deadlineMs + 15_000;
  expect([0, 15_000, landingMs - 15_000, landingMs + 15_000].map(collidesFrom)).toEqual([true, true, true, true]);
  expect([30_000, landingMs - 20_000, landingMs + 20_000].map(collidesFrom)).toEqual([false, false, false]);
});

test('unrelated trials overlap, but do not start together', async () => {
  const startsMs = [];
  const noted = (id) => ({
    ...fault(id),
    inject: (scene) => startsMs.push(scene.clock.now()) && fault(id).inject(scene),
  });
  await runTrials(app, ['wedged-pod/search', 'wedged-pod/payment'].map(noted), { onVerdict: () => undefined });
  expect(startsMs).toEqual([30_000, 50_000]);
});
