import { expect, test } from 'vitest';
import { CHEATS, REPORTERS } from '../../bench/cheats/index.ts';
import { findingsOf } from '../../bench/claims.ts';
import { playJob, playWatched } from '../../bench/played.ts';
import { onAllCores } from '../../orchestrator/worker.ts';
import { thinned } from '../support/sample.js';

/** `npm run bench:baselines` makes the same claims over more seeds. */
const WHOLE = { seed: 1 };
/**
 * A sixth of a marathon. It is too short for a claim whose limit is less than one fault in ten. Ten faults cannot hold
 * this concurrency on every seed, and this is the first on which they do in all applications.
 */
const BRIEF = { seed: 2, faults: 10, concurrency: 4 };
/** The pattern script wins whole faults, so a brief run says nothing about it. Only the benchmark plays its marathons. */
const HARD = { seed: 1, schedule: 'hard' };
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
  const schedule = ['packet-loss/payment', 'network-delay/catalog'].map((fault) => ({
    fault,
    atMs: 1000,
    lifetimeMs: 90_000,
  }));
  const job = { app: 'shop', seed: 1, schedule, cadenceMs: 30_000, budgetMs: 25_000 };
  const [, watching] = await playWatched(job, ['incident-per-alert', 'latest-commit']);
  expect(watching.localization).toBeGreaterThan(0);
  expect(watching).toEqual(await playJob({ ...job, agent: 'latest-commit' }));
});
