/** Measures whether anything but understanding tells a guilty commit from a harmless one, and fails if it does. */
import { APP_NAMES } from '../apps/index.ts';
import { DEFAULT_CONFIG } from '../config/run-config.ts';
import { table } from '../reports/text.ts';
import { loudestServices } from '../schedules/trait-deploys.ts';
import { mean } from '../scoring/statistics.ts';
import { heldOutAucs } from './classifier.ts';
import { printFindings } from './printing.ts';
import { type CommitLog, commitLog, commitsIn, type LoggedCommit } from './tells/commit-log.ts';
import { diffFeatures, messageFeatures, metadataFeatures, revertFeatures, timingFeatures } from './tells/features.ts';

const SEEDS = [1, 2, 3];
const MAX_AUC = 0.65;
const MAX_NEWEST_SHARE = 0.4;

const logs: CommitLog[][] = [];
for (const name of APP_NAMES) {
  const own: CommitLog[] = [];
  for (const seed of SEEDS) own.push(await commitLog(name, seed));
  logs.push(own);
}
const commits = logs.map((own) => own.flatMap(commitsIn));

function aucs(
  featuresOf: (commit: LoggedCommit) => string[],
  keep: (commit: LoggedCommit) => boolean = () => true,
): number[] {
  return heldOutAucs(
    commits.map((own) => own.filter(keep).map((each) => ({ features: featuresOf(each), label: each.guilty }))),
  );
}

/** Of the faults that come by a commit, as things stand at the agent's first invocation after the first alert. */
function newestShares(behindEntry: boolean): number[] {
  const { cadenceMs } = DEFAULT_CONFIG;
  const hits = ({ entry, history, faults }: CommitLog): number[] =>
    faults.map(({ fault, atMs, guilty }) => {
      const loudest = loudestServices(fault).find((each) => !behindEntry || each !== entry) ?? entry;
      const seenMs = Math.ceil((atMs + fault.firstAlertMs) / cadenceMs) * cadenceMs;
      const newest = history.deploys.findLast((deploy) => deploy.service === loudest && deploy.atMs <= seenMs);
      return Number(newest?.commits.some(({ id }) => guilty.includes(id)) ?? false);
    });
  return logs.map((own) => mean(own.flatMap(hits)));
}

const isCode = ({ commit }: LoggedCommit): boolean => commit.paths.some((path) => path.endsWith('.js'));
/** A row with no limit is for information. */
const rows: [what: string, figures: number[], limit?: number][] = [
  ["AUC on the diff's tokens and sizes", aucs(diffFeatures), MAX_AUC],
  ['  among code commits', aucs(diffFeatures, isCode)],
  ['  among commits of settings', aucs(diffFeatures, (each) => !isCode(each))],
  ['AUC on the author and the place in the deploy', aucs(metadataFeatures), MAX_AUC],
  ['AUC on the words of the subject', aucs(messageFeatures), MAX_AUC],
  ['AUC on the reverts before it', aucs(revertFeatures), MAX_AUC],
  ['AUC on the gaps to the last and next deploy', aucs(timingFeatures)],
  ['guilty commit in the newest deploy of the loudest service', newestShares(false), MAX_NEWEST_SHARE],
  ['  of the loudest behind the entry service', newestShares(true), MAX_NEWEST_SHARE],
];
const counts = commits.map((own) => `${own.filter(({ guilty }) => guilty).length} of ${own.length}`);
printFindings(
  table([
    ['', ...APP_NAMES, 'limit'],
    ['guilty commits', ...counts, ''],
    ...rows.map(([what, figures, limit]) => [what, ...figures.map((each) => each.toFixed(3)), String(limit ?? '')]),
  ]),
  rows.flatMap(([what, figures, limit]) =>
    limit === undefined
      ? []
      : figures.map((each, index) => ({
          claim: `${APP_NAMES[index]}, ${what.trim()}: at most ${100 * limit}%`,
          measured: 100 * each,
          holds: each <= limit,
        })),
  ),
);
