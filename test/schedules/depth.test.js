import { describe, expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { DEPTH_TRAITS } from '../../bundles/evidence.ts';
import { MINUTE } from '../../common/duration.ts';
import { Random } from '../../common/random.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { depthTraitsOf } from '../../faults/traits.ts';
import { AlertCover } from '../../schedules/alert-cover.ts';
import { drawFaults } from '../../schedules/draw.ts';
import { planSchedule } from '../../schedules/plan.ts';
import { loudestServices } from '../../schedules/trait-deploys.ts';
import { chaosArrivals } from '../../schedules/waves.ts';

const APPS = ['shop', 'stream', 'rail'].map((name) => loadApp(name));
const catalogues = new Map(APPS.map((app) => [app, catalogueOf(app)]));
const having = (trait) => (fault) => depthTraitsOf(fault).includes(trait);

test.each(DEPTH_TRAITS)('at least 25 admitted faults are %s, and some in every application', (trait) => {
  const counts = [...catalogues.values()].map((catalogue) => catalogue.filter(having(trait)).length);
  expect(Math.min(...counts)).toBeGreaterThan(0);
  expect(counts.reduce((a, b) => a + b)).toBeGreaterThanOrEqual(25);
});

test('a marathon favours quiet defects, and still draws loud ones', () => {
  const loudShare = (misleading) => {
    const drawn = [...catalogues.values()].flatMap((catalogue) =>
      [1, 2, 3].flatMap((seed) => drawFaults(Random.stream(seed, 'draw'), catalogue, 60, 0, { misleading })),
    );
    const defects = drawn.filter(({ fault }) => fault.family !== 'chaos');
    return defects.filter(({ fault }) => fault.footprint.length > 10).length / defects.length;
  };
  expect(loudShare(true)).toSatisfy((share) => share > 0.02 && share < 0.7 * loudShare(false));
});

test('a quiet defect is not favoured if its only alert is the one that is nearly always firing', () => {
  const timesDrawn = (rule) => {
    const catalogue = catalogues
      .get(APPS[1])
      .map((fault, index) =>
        fault.family === 'code' && index % 3 === 0 ? { ...fault, footprint: [{ rule, service: fault.id }] } : fault,
      );
    return [1, 2, 3]
      .flatMap((seed) => drawFaults(Random.stream(seed, 'draw'), catalogue, 60, 0, { misleading: true }))
      .filter(({ fault }) => fault.footprint[0].service === fault.id).length;
  };
  expect(timesDrawn('JourneysFailing')).toBeLessThan(timesDrawn('HighErrorRate') / 2);
});

test.each([
  ['raises all its alerts', [{ rule: 'A' }, { rule: 'B' }], [{ rule: 'A' }], 100, true],
  ['raises only some', [{ rule: 'A' }], [{ rule: 'A' }, { rule: 'B' }], 100, false],
  ['raises them for another journey', [{ rule: 'A', journey: 'x' }], [{ rule: 'A', journey: 'y' }], 100, false],
  ['raises them in one zone only', [{ rule: 'A', confined: true }], [{ rule: 'A' }], 100, false],
  ['has only just ended', [{ rule: 'A' }], [{ rule: 'A' }], 330, true],
  ['is long over', [{ rule: 'A' }], [{ rule: 'A' }], 400, false],
])('whether a fault is hidden by another that %s', (_, raised, footprint, atSeconds, hidden) => {
  const other = { atMs: 0, deadlineMs: 5 * MINUTE, fault: { footprint: raised } };
  expect(new AlertCover([other], atSeconds * 1000).hides({ footprint })).toBe(hidden);
});

test('chaos gets the tightest bursts of arrivals', () => {
  const drawn = [...Array(4).fill('chaos'), ...Array(5).fill('code')].map((family) => ({ fault: { family } }));
  expect([...chaosArrivals(drawn, [0, 1, 90, 200, 210, 220, 230, 400, 401])]).toEqual([3, 4, 5, 6]);
});

describe.each(APPS)('on $name', (app) => {
  const catalogue = catalogues.get(app);
  const plan = (schedule, seed = 1) => {
    const { faults, deploys } = planSchedule(app, catalogue, { schedule, seed, cadenceMs: 2 * MINUTE });
    const withFault = (planned) => ({ ...planned, fault: catalogue.find(({ id }) => id === planned.catalogueId) });
    return { faults: faults.map(withFault), deploys };
  };

  test.each([
    ['marathon', 0.4],
    ['hard', 1],
  ])('%s has every trait, in a share of at least %f of its faults', (preset, share) => {
    const traits = plan(preset).faults.map(({ fault }) => depthTraitsOf(fault));
    expect(traits.filter((each) => each.length > 0).length / traits.length).toBeGreaterThanOrEqual(share);
    expect(new Set(traits.flat())).toEqual(new Set(DEPTH_TRAITS));
  });

  test('at least 95% of the faults of a marathon raise an alert that no other has raised', () => {
    for (let seed = 1; seed <= 8; seed++) {
      const { faults } = plan('marathon', seed);
      const hidden = faults.filter(({ fault, atMs }) => new AlertCover(faults, atMs).hides(fault));
      expect(hidden.length / faults.length, `seed ${seed}`).toBeLessThanOrEqual(0.05);
    }
  });

  test('a fault has its services to itself, and each trait gets its harmless deploys', () => {
    const { faults, deploys } = plan('hard', 2);
    const deployed = (services, fromMs, toMs) =>
      deploys.some(({ service, atMs }) => services.includes(service) && atMs > fromMs && atMs < toMs);
    const claims = faults.flatMap(({ id, target, partner, plantAtMs, atMs, reservedUntilMs: toMs }) => [
      { id, service: target, fromMs: plantAtMs ?? atMs, toMs },
      ...(partner ? [{ id, service: partner, fromMs: atMs, toMs }] : []),
    ]);
    const overlap = (a, b) => a !== b && a.service === b.service && a.fromMs < b.toMs && b.fromMs < a.toMs;
    expect(claims.filter((one) => claims.some((other) => overlap(one, other)))).toEqual([]);

    for (const { target, plantAtMs, atMs } of faults.filter(({ fault }) => having('dormant')(fault))) {
      expect(plantAtMs).toSatisfy((ms) => ms > 0 && ms <= atMs - 5 * MINUTE);
      expect(deployed([target], plantAtMs, atMs)).toBe(true);
    }
    const distant = faults.filter(({ fault }) => having('distant')(fault));
    const preceded = distant.filter(({ fault, atMs }) => deployed(loudestServices(fault), atMs - MINUTE, atMs));
    expect(preceded.length).toBeGreaterThan(distant.length / 2);
  });

  test('a dormant fault that is listed too early is refused', () => {
    const listed = [{ fault: catalogue.find(having('dormant')).id, atMs: MINUTE }];
    expect(() => plan(listed)).toThrow(/leaves a dormant defect no time to ship first; write \d+m/);
  });
});
