/**
 * Plays the same faults one at a time and six at a time, and fails if an agent of fixed skill correlates more of them in
 * the crowd. With --keep FOLDER the evidence of each run is kept, and runs that are there are only scored again.
 */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { EvidenceEvent } from '../bundles/evidence.ts';
import { onAllCores } from '../orchestrator/worker.ts';
import { table } from '../reports/text.ts';
import { scoreEvidence } from '../scoring/score.ts';
import { byAppAndAgent, gainsOf, LEVELS, type LevelResult, levelFindingsOf, meanAt } from './levels/claims.ts';
import { FILERS, withReportsOf } from './levels/filers.ts';
import type { Job } from './played.ts';
import { meanText, printFindings, wholeNumbers } from './printing.ts';

const { values } = parseArgs({
  options: {
    apps: { type: 'string', default: 'shop,rail' },
    agents: { type: 'string', default: 'noop,runbook,oracle' },
    seeds: { type: 'string', default: '1,2,3,4,5' },
    faults: { type: 'string', default: '21' },
    keep: { type: 'string' },
  },
});
const [faults] = wholeNumbers('faults', values.faults);
const folder = values.keep ?? mkdtempSync(join(tmpdir(), 'marathon-levels-'));
mkdirSync(folder, { recursive: true });
if (!values.keep) process.once('exit', () => rmSync(folder, { recursive: true }));

const jobs = wholeNumbers('seeds', values.seeds).flatMap((seed) =>
  values.apps
    .split(',')
    .flatMap((app) =>
      values.agents
        .split(',')
        .flatMap((agent) => LEVELS.map((concurrency) => ({ app, agent, seed, concurrency, faults }))),
    ),
);
const fileOf = ({ app, agent, seed, concurrency }: Job): string =>
  join(folder, `${app}-${agent}-seed${seed}-level${concurrency}-${faults}.json`);
await onAllCores<Job, { job: Job; events: EvidenceEvent[] }>(
  'bench/evidence-worker',
  jobs.filter((job) => !existsSync(fileOf(job))),
  ({ job, events }) => {
    writeFileSync(fileOf(job), JSON.stringify(events));
    process.stderr.write(`Played ${fileOf(job)}\n`);
  },
);

const results: LevelResult[] = [];
for (const job of jobs) {
  const record = (agent: string, events: readonly EvidenceEvent[]): void => {
    const { score, correlation, localization, repair } = scoreEvidence(events);
    const shares = { correlation: 100 * correlation, localization: 100 * localization, repair: 100 * repair };
    results.push({ app: job.app, agent, seed: job.seed, level: job.concurrency, score, ...shares });
  };
  const events = JSON.parse(readFileSync(fileOf(job), 'utf8')) as EvidenceEvent[];
  if (job.agent !== 'noop') record(job.agent, events);
  // Reports change nothing in the world, so each way of filing is tried on the evidence of noop.
  for (const [name, { filer, draws }] of job.agent === 'noop' ? FILERS : [])
    for (let draw = 0; draw < draws; draw++) record(name, await withReportsOf(filer, events, job.seed * draws + draw));
}

const figures = ['correlation', 'localization', 'repair', 'score'] as const;
const rows = [...byAppAndAgent(results)].map(([name, runs]) => [
  name,
  meanText(gainsOf(runs)),
  ...figures.map((figure) => LEVELS.map((level) => meanAt(runs, level, figure).toFixed(1)).join(', ')),
]);
const heading = [`${faults} faults, at levels ${LEVELS.join(' and ')}`, 'gain', ...figures];
printFindings(table([heading, ...rows]), levelFindingsOf(results));
