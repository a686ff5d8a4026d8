/**
 * `FILE...`: repeats on the embedded venue the trials that a cluster has had. It fails unless 90% of the mechanisms
 * agree, and 90% of the trials of each trait.
 */
import { basename } from 'node:path';
import { APP_NAMES, loadApp } from '../apps/index.ts';
import { groupBy, sum, unique } from '../common/collections.ts';
import { must } from '../common/errors.ts';
import { type AdmittedFault, catalogueOf } from '../faults/catalogue.ts';
import { MECHANISMS } from '../faults/mechanisms.ts';
import { TRAITS } from '../faults/traits.ts';
import type { ClusterVerdict } from '../orchestrator/admission/cluster/judge.ts';
import { representativesOf } from '../orchestrator/admission/cluster/representatives.ts';
import { clusterRecord } from '../orchestrator/admission/cluster/source.ts';
import { VerdictStore } from '../orchestrator/admission/store.ts';
import { onAllCores } from '../orchestrator/worker.ts';
import { table } from '../reports/text.ts';
import type { Finding } from './claims.ts';
import { printFindings } from './printing.ts';
import type { Job } from './venues-worker.ts';

const MIN_SHARE = 0.9;

function trialsIn(path: string): { app: string; real: ClusterVerdict }[] {
  const app = /^trials-(\w+)-/.exec(basename(path))?.[1];
  const verdicts = new VerdictStore(clusterRecord(path)).all().sort((a, b) => (a.id < b.id ? -1 : 1));
  if (!app || verdicts.length === 0)
    throw new Error(`${path} is not a file that marathon faults validate --venue kubernetes wrote`);
  return verdicts.map((real) => ({ app, real }));
}

/** The commands that would try the mechanisms and the traits which have had no trial. */
function commandsFor(tried: readonly AdmittedFault[]): string[] {
  const covered = [...tried];
  return APP_NAMES.flatMap((app) => {
    const [catalogue, before] = [catalogueOf(loadApp(app)), covered.length];
    const mechanisms = new Set(covered.map(({ mechanism }) => mechanism));
    covered.push(...representativesOf(catalogue.filter(({ mechanism }) => !mechanisms.has(mechanism))));
    for (const has of Object.values(TRAITS)) if (!covered.some(has)) covered.push(...catalogue.filter(has).slice(0, 1));
    const ids = covered.slice(before).map(({ id }) => id);
    return ids.length > 0
      ? `marathon faults validate --venue kubernetes --context NAME --app ${app} ${ids.join(' ')}`
      : [];
  });
}

const paths = process.argv.slice(2);
if (paths.length === 0) throw new Error('name the files that marathon faults validate --venue kubernetes wrote');
const trials = paths.flatMap(trialsIn);
const jobs = trials.map(({ app, real }) => ({ app, fault: real.id }));
const embedded = await onAllCores<Job, ClusterVerdict>('bench/venues-worker', jobs, () => undefined);

const compared = trials.map(({ app, real }, index) => {
  const model = must(embedded[index], real.id);
  const fault = must(
    catalogueOf(loadApp(app)).find(({ id }) => id === real.id),
    `fault ${real.id} in ${app}`,
  );
  const rules = unique([...real.alerts, ...model.alerts]).length;
  const shared = real.alerts.filter((rule) => model.alerts.includes(rule)).length;
  const both = (field: 'probeFails' | 'cured'): string =>
    real[field] === model[field] ? (real[field] ? 'both' : 'neither') : real[field] ? 'cluster only' : 'embedded only';
  const agrees = real.probeFails === model.probeFails && real.cured === model.cured && (shared > 0 || rules === 0);
  const alerts = rules === 0 ? 'none in either' : `${shared} of ${rules}`;
  const cells = [app, real.id, real.admitted ? 'yes' : 'no', both('probeFails'), alerts, both('cured')];
  return { ...real, fault, agrees, rules, shared, row: [...cells, agrees ? 'yes' : 'NO'] };
});

function share(count: number, total: number, what: string): Finding {
  const measured = total === 0 ? 0 : count / total;
  return { claim: `${count} of ${total} ${what}`, measured: 100 * measured, holds: measured >= MIN_SHARE };
}

const byMechanism = groupBy(compared, ({ mechanism }) => mechanism);
const groups = [...byMechanism.values()];
const admitted = groups.filter((group) => group.some((each) => each.admitted));
const agreeing = groups.filter((group) => group.every((each) => each.agrees));
const byTrait = Object.entries(TRAITS).map(([trait, has]) => {
  const group = compared.filter(({ fault }) => has(fault));
  return share(group.filter((each) => each.agrees).length, group.length, `trials of the trait ${trait} agree`);
});
const heading = ['application', 'fault', 'admitted', 'probe fails', 'rules in common', 'cured', 'agree'];
const [shared, rules] = (['shared', 'rules'] as const).map((field) => sum(compared.map((each) => each[field])));
printFindings(
  [
    ...table([heading, ...compared.map(({ row }) => row)], heading.length),
    '',
    `${shared} of ${rules} rules that fired on a target did so in both venues.`,
    ...commandsFor(compared.map(({ fault }) => fault)).map((command) => `Still to be tried: ${command}`),
  ],
  [
    share(admitted.length, MECHANISMS.length, 'mechanisms are admitted on the cluster'),
    share(agreeing.length, MECHANISMS.length, 'mechanisms agree in every trial'),
    ...byTrait,
  ],
);
