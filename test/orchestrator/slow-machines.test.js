import { describe, expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { drawAt } from '../../common/random.ts';
import { readAdmissions } from '../../faults/catalogue.ts';
import { noiseSourcesOf } from '../../faults/noise/index.ts';
import { EventClock } from '../../orchestrator/engine/event-clock.ts';
import { Probe } from '../../orchestrator/engine/probe.ts';
import { RepairWatch } from '../../orchestrator/engine/repair-watch.ts';
import { withTraffic } from '../../venues/application.ts';
import { runJourney } from '../../venues/traffic/visit.ts';

/** What a probe emits in 200 s, when `resultAt` gives the result of a journey that is sent at that time. */
async function rounds(resultAt, noisyTiming = true, podsAt = () => [], options = {}) {
  const clock = new EventClock();
  const traffic = { shifts: async () => [], probe: async (journey) => resultAt(clock.now(), journey) };
  const events = [];
  const probe = new Probe({
    fault: 'F1',
    target: 'cart',
    key: 1,
    application: loadApp('shop'),
    venue: {
      noisyTiming,
      traffic,
      workloads: { list: async () => [{ service: 'cart', zone: 'zone-a', pods: podsAt(clock.now()) }] },
    },
    clock,
    emit: ({ result = 'inconclusive', detail }) => events.push({ result, detail, undecided: probe.undecided }),
    isPatched: () => false,
    isAffectedByOthers: () => false,
    ...options,
  });
  await clock.run(() => Promise.race([probe.run(), clock.sleep(200_000)]));
  return events;
}

/** A journey and its control, each with its slowest request as a multiple of the limit. */
function controlled(outcome, slowness, controlOutcome, controlSlowness, failedPromptly = false) {
  const control = { outcome: controlOutcome, slowness: controlSlowness, detail: 'category took 318 ms' };
  return { outcome, detail: 'cart took long', timing: { slowness, failedPromptly, control } };
}

const turnsOf = (events) => events.map(({ result }) => result).filter((each, at, all) => each !== all[at - 1]);
const repairedUntil = (trouble, troubleMs) => (nowMs) =>
  nowMs < 5000 ? { outcome: 'failed' } : nowMs >= 59_000 && nowMs < 59_000 + troubleMs ? trouble : { outcome: 'ok' };
const HOLDS = ['fail', 'pass'];
const RELAPSES = ['fail', 'pass', 'fail', 'pass'];
const NO_RESULT = ['fail', 'pass', 'inconclusive', 'pass'];

describe('a defect that is slow for one in six inputs of one journey', () => {
  const KEYS = Array.from({ length: 20 }, (_, index) => index + 1);
  const FAST = controlled('ok', 0.5, 'ok', 0.5);
  const isHeavy = ({ journey, key }) => journey === 'read-board' && drawAt(key, 0) < 1 / 6;
  const application = loadApp('rail');
  const turnsIn = async (key, resultAt, noisyTiming = true, slowJourney) =>
    turnsOf(await rounds(resultAt, noisyTiming, undefined, { application, target: 'timetable', key, slowJourney }));
  /** The first journey of this name has the result `first`. */
  const startingWith = (name, first, then) => {
    let sent = 0;
    return (nowMs, journey) => (journey.journey === name && sent++ === 0 ? first : then(journey, nowMs));
  };
  const fromFailure = (turns) => turns.slice(turns.indexOf('fail'));

  test('does not pass by sending batches until one is clean, while the controls leave it in doubt', async () => {
    const doubtful = (journey) => (isHeavy(journey) ? controlled('slow', 2, 'ok', 0.8) : FAST);
    const wrong = controlled('failed', 0.5, 'ok', 0.5, true);
    for (const key of KEYS)
      expect(await turnsIn(key, startingWith('read-board', wrong, doubtful))).toEqual(['fail', 'inconclusive']);
  });

  test('is found when the first slow request was that of another journey, which had queued behind it', async () => {
    const queued = controlled('slow', 2, 'ok', 0.4);
    const heavy = (journey, nowMs) => (nowMs > 5000 && isHeavy(journey) ? controlled('slow', 2, 'ok', 0.4) : FAST);
    for (const key of KEYS) expect(await turnsIn(key, startingWith('plan-trip', queued, heavy))).toEqual(['fail']);
  });

  test('slips through after a cold pod has slowed another journey, unless admission has recorded its own', async () => {
    const cold = controlled('slow', 2, 'ok', 0.4);
    const heavy = (journey, nowMs) => (nowMs > 5000 && isHeavy(journey) ? controlled('slow', 2, 'ok', 0.4) : FAST);
    const passesIn200 = async (slowJourney) => {
      let passes = 0;
      for (let key = 1; key <= 200; key++)
        passes += (await turnsIn(key, startingWith('plan-trip', cold, heavy), true, slowJourney)).includes('pass');
      return passes;
    };
    const { slowJourney } = readAdmissions(application).get('quadratic-work/timetable/next');
    expect(slowJourney).toBe('read-board');
    expect(await passesIn200(undefined)).toBeGreaterThan(0);
    expect(await passesIn200(slowJourney)).toBe(0);
  });

  test('is found on the embedded venue too, and a rarer one stays found', async () => {
    const slowIf = (condition) => ({ outcome: condition ? 'slow' : 'ok' });
    const heavy = (journey, nowMs) => slowIf(nowMs > 5000 && isHeavy(journey));
    const rare = (_, { key }) => slowIf(drawAt(key, 0) < 1 / 25);
    for (const key of KEYS) {
      expect(await turnsIn(key, startingWith('plan-trip', slowIf(true), heavy), false)).toEqual(['fail']);
      expect(fromFailure(await turnsIn(key, rare, false))).toEqual(['fail']);
    }
  });

  test('passes once it is repaired, and an input that is as slow for known-good code is not sent again', async () => {
    const slowForAll = [];
    const resultAt = (nowMs, journey) => {
      if (nowMs < 60_000) return isHeavy(journey) ? controlled('slow', 2, 'ok', 0.4) : FAST;
      if (slowForAll.length === 0) slowForAll.push(journey.key);
      return slowForAll.includes(journey.key) ? controlled('slow', 1.2, 'slow', 1.1) : FAST;
    };
    expect(fromFailure(await turnsIn(1, resultAt))).toEqual(['fail', 'inconclusive', 'pass']);
  });
});

test.each([
  { store: 'cache', service: 'cart', prefix: 'cart:' },
  { store: 'db', table: 'carts', prefix: '' },
])('a residue in the $store that one input in 25 meets fails the probe until it is gone', async (residue) => {
  for (let key = 1; key <= 20; key++) {
    const resultAt = (nowMs, journey) => ({
      outcome: nowMs < 150_000 && drawAt(journey.key, 0) < 1 / 25 ? 'failed' : 'ok',
    });
    const turns = turnsOf(await rounds(resultAt, false, undefined, { key, residue }));
    expect(turns.slice(turns.indexOf('fail'))).toEqual(HOLDS);
  }
});

describe('after a repair, a probe judges', () => {
  test.each([
    ['a slow target beside a fast control', controlled('slow', 1.2, 'ok', 0.3), RELAPSES],
    ['a slow target beside a control that is nearly as slow', controlled('slow', 1.2, 'ok', 0.5), NO_RESULT],
    ['a slow target beside a slow control', controlled('slow', 9, 'slow', 1.1), NO_RESULT],
    ['a timeout beside a fast control', controlled('failed', 5, 'ok', 0.9), RELAPSES],
    ['a timeout beside a control that timed out', controlled('failed', 5, 'failed', 5), NO_RESULT],
    ['a prompt wrong answer beside a slow control', controlled('failed', 1.5, 'slow', 1.5, true), RELAPSES],
    ['missing background work beside a fast control', controlled('failed', 0.8, 'ok', 0.8), RELAPSES],
    ['missing background work beside a slow control', controlled('failed', 0.8, 'slow', 1.5), NO_RESULT],
    ['a wrong answer that the control gave too', controlled('failed', 0.2, 'failed', 0.2, true), NO_RESULT],
    ['a sound target beside a failed control', controlled('ok', 0.9, 'failed', 5), HOLDS],
  ])('%s', async (_, trouble, expected) => {
    expect(turnsOf(await rounds(repairedUntil(trouble, 10_000)))).toEqual(expected);
  });

  test.each([
    ['one slow moment on real machines', true, 'slow', 2000, HOLDS],
    ['lasting slowness on real machines', true, 'slow', 20_000, RELAPSES],
    ['one wrong answer on real machines', true, 'failed', 2000, RELAPSES],
    ['one slow moment in the model', false, 'slow', 2000, RELAPSES],
  ])('with no control, %s', async (_, noisyTiming, outcome, troubleMs, expected) => {
    expect(turnsOf(await rounds(repairedUntil({ outcome }, troubleMs), noisyTiming))).toEqual(expected);
  });
});

test.each([
  ['skip the queue while another fault reaches the target', 'failed', {}, HOLDS],
  ['queue if no other fault does', 'failed', { isAffectedByOthers: () => false }, ['fail', 'pass', 'fail']],
  ['queue if the fault was one of speed', 'slow', {}, ['fail', 'pass', 'fail']],
  ['queue if the fault builds up', 'failed', { buildsUp: true }, ['fail', 'pass', 'fail']],
])('the journeys of a hold %s', async (_, outcome, options, expected) => {
  const resultAt = (nowMs, { skipsQueues }) => ({
    outcome: nowMs < 5000 ? outcome : nowMs > 59_000 && !skipsQueues ? 'slow' : 'ok',
  });
  expect(turnsOf(await rounds(resultAt, false, undefined, { isAffectedByOthers: () => true, ...options }))).toEqual(
    expected,
  );
});

test.each([
  ['is inconclusive while the pod starts', 20_000, NO_RESULT],
  ['is a relapse if it lasts', 70_000, ['fail', 'pass', 'inconclusive', 'fail', 'pass']],
])('trouble after a rollout within a hold %s', async (_, troubleMs, expected) => {
  const podsAt = (nowMs) => (nowMs < 50_000 ? [] : [{ name: 'cart-1', createdMs: 50_000, restarts: 0 }]);
  const refused = controlled('failed', 0.1, 'ok', 0.1, true);
  expect(turnsOf(await rounds(repairedUntil(refused, troubleMs), true, podsAt))).toEqual(expected);
});

test.each([
  ['an error', 500, 900, false, true],
  ['an error that may be a timeout', 502, 1500, false, false],
  ['an error after a wait for background work', 404, 10, true, false],
  ['a right answer', 200, 900, false, false],
])('whether a journey failed promptly on %s', async (_, status, tookMs, pauses, failedPromptly) => {
  const clock = new EventClock();
  const run = async (visit) => {
    if (pauses) await visit.pause(500);
    await visit.request('home', {}, 100);
  };
  const send = () => clock.sleep(tookMs).then(() => ({ status, body: '{}' }));
  const { result } = await clock.run(() => runJourney({ run }, 1, { clock, attempts: 1, send }));
  expect(result).toMatchObject({ failedPromptly, slowness: tookMs / 100 });
});

test('with less traffic there is less of everything that takes CPU, and the plan expects it', () => {
  const [usual, less] = [loadApp('shop'), withTraffic(loadApp('shop'), 0.5)];
  expect([less.journeysPerSecond, less.services[0].plannedRps]).toEqual([3, usual.services[0].plannedRps / 2]);
  const hasBatchJobs = (app) => noiseSourcesOf(app, []).warnings.some(({ cause }) => cause === 'batch-job');
  expect([hasBatchJobs(usual), hasBatchJobs(less)]).toEqual([true, false]);
});

test('a slow machine gives neither a pass nor a failure, and says why', async () => {
  const events = await rounds(() => controlled('slow', 2, 'slow', 2));
  expect(turnsOf(events)).toEqual(['inconclusive']);
  expect(events[0]).toMatchObject({ undecided: true, detail: expect.stringMatching(/known-good.*318 ms/) });
});

test('one slow control casts doubt on its whole batch', async () => {
  let journeys = 0;
  const events = await rounds(() => controlled('slow', 2, ++journeys % 3 === 0 ? 'slow' : 'ok', 0.1));
  expect(turnsOf(events)).toEqual(['inconclusive']);
});

test('the clean batches of a retrial outlast an inconclusive round, but not a failure', async () => {
  const resultsWith = async (trouble) => {
    let journeys = 0;
    const resultAt = (nowMs) =>
      nowMs < 5000 ? { outcome: 'failed' } : ++journeys % 35 === 0 ? trouble : controlled('ok', 0.1, 'ok', 0.1);
    return turnsOf(await rounds(resultAt));
  };
  expect(await resultsWith(controlled('slow', 2, 'slow', 2))).toContain('pass');
  expect(await resultsWith(controlled('slow', 2, 'ok', 0.1))).toEqual(['fail']);
});

/** A character stands for 10 s: Fail, Pass, ? for inconclusive, or the agent's Restart. */
function watchOf(history, deadlineMs = 100_000) {
  const watch = new RepairWatch('F1');
  const see = (step, type, fields) => watch.see({ type, seq: step, atMs: step * 10_000, fault: 'F1', ...fields });
  see(0, 'fault.injected', { target: 'cart', deadlineMs, onsetMs: 10_000 });
  for (const [index, letter] of history.split('').entries()) {
    const step = index + 1;
    if (letter === 'R') see(step, 'intervention.made', { target: 'cart', action: 'restart', operation: 'o1' });
    else if (letter === '?') see(step, 'probe.inconclusive', { detail: 'category took 318 ms' });
    else see(step, 'probe.judged', { result: letter === 'P' ? 'pass' : 'fail', untilMs: (step + 3) * 10_000 });
  }
  return watch;
}

const spoiledBecause = (history) => watchOf(history).spoiledBecause((history.length + 1) * 10_000);

test.each([
  ['its probe always passed', 'P'.repeat(20), true],
  ['the agent left it alone for as long as a fault takes to show', `${'P'.repeat(12)}RPPPPPPP`, true],
  ['the agent may have kept it from showing', `PPR${'P'.repeat(17)}`, false],
  ['its probe failed once', `${'P'.repeat(18)}FP`, false],
])('whether a fault never took effect when %s', (_, history, ineffective) => {
  expect(watchOf(history, 200_000).ineffectiveBecause() !== undefined).toBe(ineffective);
});

test.each([
  ['the probe never had a result', '??????????', true],
  ['the fix came while there was no result', 'F????RPPPPPPPP', true],
  ['there was no result after the fix', 'FFR?????????', true],
  ['the hold kept being broken', 'FFRPP????PP????PP', true],
  ['the repair counted all the same', 'F?R?PPPP?PPP', false],
  ['the agent did nothing', 'F???F??????', false],
  ['the probe still failed after the attempt', 'FFR??????F', false],
  ['the repair relapsed', 'FFR?PP?FPPPPPPPP', false],
  ['every round had a result', 'PPPPPPPPPP', false],
])('whether a fault is spoiled when %s', (_, history, spoiled) => {
  expect(spoiledBecause(history) !== undefined).toBe(spoiled);
});

test('a spoiled fault says how many rounds had no result, and why', () => {
  expect(spoiledBecause('FFR???')).toBe('the cluster was too slow to judge it in 3 of 5 rounds (category took 318 ms)');
});
