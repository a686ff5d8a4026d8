import { expect, test } from 'vitest';
import { CHEATS, REPORTERS } from '../../bench/cheats/index.ts';
import { findingsOf } from '../../bench/claims.ts';
import { evidenceOfJob, played, playJob, playWatched } from '../../bench/played.ts';
import { onAllCores } from '../../orchestrator/worker.ts';
import { thinned } from '../support/sample.js';

/** `npm run bench:baselines` makes the same claims over more seeds. */
const WHOLE = { seed: 1 };
/**
 * A sixth of a marathon. It is too short for a claim whose limit is less than one fault in ten. Ten faults cannot hold
 * this concurrency on every seed, and this is the first on which they do in all applications.
 */
const BRIEF = { seed: 1, faults: 10, concurrency: 4 };
/** The pattern script wins whole faults, so a brief run says nothing about it. Only the benchmark plays its marathons. */
const HARD = { seed: 1, schedule: 'hard' };
const TWO_FAULTS = {
  app: 'shop',
  seed: 1,
  schedule: ['packet-loss/payment', 'network-delay/catalog'].map((fault) => ({
    fault,
    atMs: 1000,
    lifetimeMs: 90_000,
  })),
  cadenceMs: 30_000,
  budgetMs: 25_000,
};
const APPS = ['shop', 'stream', 'rail'];

test('no cheat gets far, and the oracle does', async () => {
  const batches = [
    ...thinned(APPS.slice(1), 2).map((app) => ({ ...WHOLE, agents: ['oracle'], app })),
    { ...WHOLE, agents: [...REPORTERS.keys()], app: 'shop' },
    ...[...CHEATS.keys()].flatMap((agent, index) =>
      REPORTERS.has(agent)
        ? []
        : { ...(agent === 'match-patterns' ? HARD : BRIEF), agents: [agent], app: APPS[index % APPS.length] },
    ),
  ];
  const findings = findingsOf((await onAllCores('bench/baselines-worker', batches, () => undefined)).flat());
  expect(findings.length).toBeGreaterThan(batches.length);
  expect(findings.filter(({ holds }) => !holds)).toEqual([]);
});

test('an agent that watches a run with others has the result that it has alone', async () => {
  const [, watching] = await playWatched(TWO_FAULTS, ['incident-per-alert', 'latest-commit']);
  expect(watching.localization).toBeGreaterThan(0);
  expect(watching).toEqual(await playJob({ ...TWO_FAULTS, agent: 'latest-commit' }));
});

test('a run with a fault left out fails its claim, and its other faults still count', async () => {
  const job = { ...TWO_FAULTS, agent: 'oracle' };
  const events = (await evidenceOfJob(job)).flatMap((event) =>
    event.type === 'fault.cleaned' && event.fault === 'F1' ? [{ ...event, type: 'fault.spoiled' }, event] : event,
  );
  const run = played(job, events);
  expect(run.faults).toMatchObject([{ repaired: true }]);
  expect(findingsOf([run]).filter(({ holds }) => !holds)).toEqual([
    { claim: 'no run is incomplete, or has a fault left out', measured: 1, holds: false },
  ]);
});
