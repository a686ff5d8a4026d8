/** Plays marathons or reads their bundles, and fails if an alert's rule and value tell noise from the alerts of faults. */
import { parseArgs } from 'node:util';
import { APP_NAMES } from '../apps/index.ts';
import type { EvidenceEvent } from '../bundles/evidence.ts';
import { bundlesAmong } from '../bundles/find.ts';
import { readBundle } from '../bundles/read.ts';
import { InputError } from '../common/errors.ts';
import { onAllCores } from '../orchestrator/worker.ts';
import { table } from '../reports/text.ts';
import { separabilityOf } from './noise/separability.ts';
import type { Job } from './played.ts';
import { printFindings, wholeNumbers } from './printing.ts';

const MAX_AUC = 0.65;

async function play({ seeds = '1,2,3', agent = 'noop' }): Promise<EvidenceEvent[][]> {
  const jobs = wholeNumbers('seeds', seeds).flatMap((seed) => APP_NAMES.map((app) => ({ app, seed, agent })));
  const runs = await onAllCores<Job, { events: EvidenceEvent[] }>('bench/evidence-worker', jobs, () => undefined);
  return runs.map(({ events }) => events);
}

const {
  values: { bundles, ...playing },
} = parseArgs({
  options: { seeds: { type: 'string' }, agent: { type: 'string' }, bundles: { type: 'string', multiple: true } },
});
if (bundles && Object.keys(playing).length > 0)
  throw new InputError('--bundles reads finished runs, so it takes neither --seeds nor --agent');
const results = separabilityOf(
  bundles ? bundlesAmong(bundles).map((path) => readBundle(path).events) : await play(playing),
);
printFindings(
  table([
    ['', ...results.map(({ app }) => app)],
    ['runs', ...results.map(({ runs }) => String(runs))],
    ['alerts', ...results.map(({ alerts }) => String(alerts))],
    ['share of noise', ...results.map(({ noiseShare }) => noiseShare.toFixed(2))],
    ['AUC on rule and value', ...results.map(({ auc }) => auc.toFixed(2))],
  ]),
  results.map(({ app, auc }) => ({
    claim: `${app}: the AUC is at most ${100 * MAX_AUC}%`,
    measured: 100 * auc,
    holds: auc <= MAX_AUC,
  })),
);
