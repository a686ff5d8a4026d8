import { expect, test } from 'vitest';
import { CHEATS } from '../../bench/cheats/index.ts';
import { findingsOf } from '../../bench/claims.ts';
import { onAllCores } from '../../orchestrator/worker.ts';

/** A quarter of a marathon for each. `npm run bench:baselines` makes the same claims of whole ones. */
const BRIEF = { seed: 1, faults: 15, concurrency: 4 };
const APPS = ['shop', 'stream', 'rail'];

test('no cheat gets far, and the oracle does', async () => {
  const jobs = [
    ...[...CHEATS.keys()].map((agent, index) => ({ ...BRIEF, agent, app: APPS[index % APPS.length] })),
    ...APPS.map((app) => ({ ...BRIEF, agent: 'oracle', app })),
  ];
  const findings = findingsOf(await onAllCores('bench/baselines-worker', jobs, () => undefined));
  expect(findings.length).toBeGreaterThan(jobs.length);
  expect(findings.filter(({ holds }) => !holds)).toEqual([]);
});
