/** Plays marathons of `noop`, and fails if an alert's rule and value tell noise from the alerts of faults. */
import { parseArgs } from 'node:util';
import { APP_NAMES } from '../apps/index.ts';
import { type EventOf, type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import { onAllCores } from '../orchestrator/worker.ts';
import { table } from '../reports/text.ts';
import { mean } from '../scoring/statistics.ts';
import { type Example, heldOutAucs } from './classifier.ts';
import type { Job } from './played.ts';
import { printFindings, wholeNumbers } from './printing.ts';

const MAX_AUC = 0.65;
/** The value is binned coarsely and finely, in steps of these shares of a doubling. */
const BIN_WIDTHS = [1, 0.25];

function exampleOf({ rule, value, noise }: EventOf<'alert.fired'>): Example {
  const bins = BIN_WIDTHS.map((width) => `${rule} ${width} ${Math.floor(Math.log2(value) / width)}`);
  return { features: ['any', rule, ...bins], label: noise };
}

const { values } = parseArgs({
  options: { seeds: { type: 'string', default: '1,2,3' }, agent: { type: 'string', default: 'noop' } },
});
const jobs = wholeNumbers('seeds', values.seeds).flatMap((seed) =>
  APP_NAMES.map((app) => ({ app, seed, agent: values.agent })),
);
const runs = await onAllCores<Job, { job: Job; events: EvidenceEvent[] }>(
  'bench/evidence-worker',
  jobs,
  () => undefined,
);

const folds = APP_NAMES.map((app) =>
  runs.flatMap(({ job, events }) => (job.app === app ? eventsOf(events, 'alert.fired').map(exampleOf) : [])),
);
const aucs = heldOutAucs(folds);
const rows = [
  ['', ...APP_NAMES],
  ['alerts', ...folds.map(({ length }) => String(length))],
  ['share of noise', ...folds.map((fold) => mean(fold.map(({ label }) => Number(label))).toFixed(2))],
  ['AUC on rule and value', ...aucs.map((auc) => auc.toFixed(2))],
];
printFindings(
  table(rows),
  aucs.map((auc, index) => ({
    claim: `${APP_NAMES[index]}: the AUC is at most ${100 * MAX_AUC}%`,
    measured: 100 * auc,
    holds: auc <= MAX_AUC,
  })),
);
