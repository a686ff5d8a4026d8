import { describe, expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { sha256 } from '../../common/hash.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { overrunNote, planSchedule } from '../../schedules/plan.ts';
import { DEFAULT_PROFILE } from '../../schedules/profile.ts';
import { plannedConcurrency } from '../../schedules/seeded.ts';

const MINUTE = 60_000;
const app = loadApp('shop');
const catalogue = catalogueOf(app);
const byId = new Map(catalogue.map((fault) => [fault.id, fault]));
const plan = (scheduling) =>
  planSchedule(app, catalogue, { seed: 1, cadenceMs: 120_000, schedule: 'marathon', ...scheduling });
const lifetimeOf = ({ atMs, deadlineMs }) => deadlineMs - atMs;

function clashesIn(faults) {
  return faults.filter((a) =>
    faults.some((b) => a !== b && a.target === b.target && b.atMs <= a.atMs && a.atMs < b.reservedUntilMs),
  );
}

describe('the marathon preset', () => {
  const schedules = Array.from({ length: 30 }, (_, index) => plan({ seed: index + 1 }));

  test('touches nodes only where that is allowed', () => {
    const touchesNodes = ({ faults }) => faults.some(({ catalogueId }) => byId.get(catalogueId).touchesNodes);
    expect(schedules.some(touchesNodes)).toBe(false);
    expect([1, 2, 3].map((seed) => plan({ seed, allowNodeFaults: true })).some(touchesNodes)).toBe(true);
  });

  test('follows the protocol for every seed', () => {
    for (const { faults, durationMs } of schedules) {
      const changes = faults.filter(({ catalogueId }) => byId.get(catalogueId).family !== 'chaos');
      const { mean, peak } = plannedConcurrency(faults);
      expect(durationMs).toBe(90 * MINUTE);
      expect(faults.length).toSatisfy((count) => count >= 55 && count <= 65);
      expect(new Set(faults.map(({ catalogueId }) => catalogueId)).size).toBe(faults.length);
      expect(changes.length / faults.length).toBeCloseTo(0.6, 1);
      expect(faults.map(lifetimeOf).filter((ms) => ms < 4 * MINUTE || ms > 12 * MINUTE)).toEqual([]);
      expect(mean).toSatisfy((value) => value >= 5.5 && value <= 7);
      expect(peak).toBeLessThanOrEqual(12);
      expect(faults.at(-1).atMs).toBeLessThanOrEqual(60 * MINUTE);
      expect(faults.filter(({ atMs }) => atMs >= 30 * MINUTE).length).toBeGreaterThan(faults.length / 2);
      expect(clashesIn(faults)).toEqual([]);
    }
  });

  test('is burstier than a Poisson process', () => {
    const gaps = schedules.flatMap(({ faults }) => faults.slice(1).map(({ atMs }, index) => atMs - faults[index].atMs));
    const average = (values) => values.reduce((a, b) => a + b) / values.length;
    expect(Math.sqrt(average(gaps.map((gap) => gap ** 2)) - average(gaps) ** 2) / average(gaps)).toBeGreaterThan(1);
  });

  test('leaves a whole invocation after the first alert, and no harmless deploy masks a fault', () => {
    for (const { faults, deploys } of schedules) {
      for (const planned of faults) {
        const { firstAlertMs, restartHelps } = byId.get(planned.catalogueId);
        const during = ({ service, atMs }) =>
          service === planned.target && atMs >= planned.atMs && atMs <= planned.deadlineMs;
        expect(lifetimeOf(planned)).toBeGreaterThanOrEqual(firstAlertMs + 240_000);
        expect(restartHelps && deploys.some(during)).toBe(false);
      }
    }
  });

  test('depends on the seed alone', () => {
    expect(plan({ seed: 1 })).toEqual(schedules[0]);
    expect(schedules[1].faults).not.toEqual(schedules[0].faults);
  });
});

test('the short preset has 5 faults in about 20 minutes', () => {
  for (let seed = 1; seed <= 30; seed++) {
    const { faults, durationMs } = plan({ schedule: 'short', seed });
    expect(faults).toHaveLength(5);
    expect(durationMs / MINUTE).toSatisfy((minutes) => minutes >= 20 && minutes <= 24);
  }
});

test('a long run repeats the hourly shape', () => {
  const { faults, durationMs } = plan({ durationMs: 24 * 60 * MINUTE });
  expect(durationMs).toBe(24 * 60 * MINUTE);
  for (let hour = 0; hour < 23; hour++) {
    const within = faults.filter(({ atMs }) => Math.ceil(atMs / (60 * MINUTE)) === hour + 1);
    expect(within.length).toSatisfy((count) => count >= 54 && count <= 66);
  }
  expect(plannedConcurrency(faults).peak).toBeLessThanOrEqual(12);
  expect(clashesIn(faults)).toEqual([]);
});

// A schedule that changes is a new world, which cannot be compared with the old.
test.each([
  [{}, 'fe8421e61e109bac'],
  [{ durationMs: 180 * MINUTE }, '6c30719578db76af'],
  [{ schedule: 'short', durationMs: 240 * MINUTE }, 'f5821fa0ea9a39ba'],
  [{ concurrency: 2, faults: 150 }, '75becfea4131df00'],
  [{ profile: DEFAULT_PROFILE, durationMs: 300 * MINUTE }, '8333b478d9e3625d'],
])('the schedule of %j is pinned', (scheduling, hash) => {
  expect(sha256(JSON.stringify(plan(scheduling))).slice(0, 16)).toBe(hash);
});

test('a run that its faults make longer than its duration says so', () => {
  const noteFor = (durationMs) => overrunNote({ durationMs }, plan({ durationMs }));
  expect(noteFor(5 * MINUTE)).toEqual([expect.stringMatching(/lasts \d\dm(\d+s)?, though its duration is 5m/)]);
  expect([noteFor(45 * MINUTE + 1000), noteFor(undefined)]).toEqual([[], []]);
});

test('concurrency levels share their faults and lifetimes', () => {
  const contentOf = ({ faults }) => faults.map((fault) => `${fault.catalogueId} ${lifetimeOf(fault)}`).sort();
  for (const concurrency of [1, 2, 4, 6]) {
    const schedule = plan({ concurrency });
    const { mean, peak } = plannedConcurrency(schedule.faults);
    expect(contentOf(schedule)).toEqual(contentOf(plan({ concurrency: 1 })));
    expect(peak).toBe(concurrency);
    expect(mean).toBeGreaterThanOrEqual(0.85 * concurrency);
  }
});

test('what cannot be scheduled is refused with the cause', () => {
  expect(() => plan({ concurrency: 40 })).toThrow(/cannot hold a concurrency of 40; the highest is \d+/);
  expect(() => plan({ faults: 100, durationMs: 10 * MINUTE })).toThrow('ask for fewer faults');
});
