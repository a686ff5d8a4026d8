import type { DepthTrait, RootCause } from '../bundles/evidence.ts';
import { groupBy } from '../common/collections.ts';
import { clockTime } from '../common/duration.ts';
import { firstLine } from '../common/first-line.ts';
import { plural } from '../common/plural.ts';
import type { Adjudication } from '../scoring/adjudication.ts';
import type { Action, Undone } from '../scoring/deploys.ts';
import { STAGES } from '../scoring/funnel.ts';
import type { FaultResult } from '../scoring/score.ts';
import type { Story } from '../scoring/story.ts';
import { listingsOf } from './filing.ts';
import { printable, table } from './text.ts';

/** For an agent's summaries and arguments. The bundle has the rest. */
const MAX_QUOTED_CHARS = 300;

export interface Moment {
  atMs: number;
  kind: 'fault' | 'alert' | 'report' | 'deploy' | 'action' | 'probe';
  text: string;
}

export function faultTitle({ fault: { fault, mechanism, target, family, traits = [] } }: Story): string {
  return `${fault}: ${mechanism} on ${target} (${[family, ...traits].join(', ')})`;
}

export function settingText({ fault: { catalogueId, zone, atMs, deadlineMs }, holdMs }: Story): string {
  const injected = `${catalogueId}, injected at ${clockTime(atMs)}${zone === undefined ? '' : ` in ${zone}`}`;
  return `Catalogue id ${injected}, with its deadline at ${clockTime(deadlineMs)}. A repair must hold for ${clockTime(holdMs)}.`;
}

export function referenceFixText({ referenceFix, fault: { followUp = [] } }: Story): string {
  if (!referenceFix) return 'This bundle does not record the reference fix.';
  const steps = [referenceFix, ...followUp].map((step) => `${step.tool} ${JSON.stringify(step.arguments)}`);
  return `Reference fix: ${steps.join(', and then ')}. Any fix that works counts.`;
}

/** What each of the fault's traits meant in this run. */
export function traitTexts({ fault: { traits = [], target, partner, wokenBy }, change }: Story): string[] {
  const texts: Record<DepthTrait, string> = {
    dormant: `The defect shipped at ${clockTime(change?.deploy.atMs ?? 0)}, and did no harm until commit ${wokenBy} woke it.`,
    distant: `Run alone, it raises no alert on ${target}.`,
    'two-changes': `It fails only together with commit ${partner?.change} of ${partner?.target}. Either is a right answer.`,
    'no-way-back': 'A later commit builds on the guilty one, so reverting that alone does not work.',
    residue: 'What the defect left in a store outlasts its fix, and must be dealt with as well.',
  };
  return traits.map((trait) => texts[trait]);
}

export function causeText({ fault: { cause }, change }: Story): string {
  if ('category' in cause) return `No commit is to blame. Its category is ${cause.category}.`;
  if (!change) return `Commit ${cause.change} is to blame.`;
  const { commit, deploy } = change;
  return `Commit ${commit.id} by ${commit.author}, one of ${deploy.commits.length} in deploy ${deploy.deploy}: ${firstLine(commit.message)}`;
}

/** What happened, in order. Symptoms have a list of their own, so only the first that the fault raised is here. */
export function momentsOf(story: Story): Moment[] {
  const { fault, diagnosis, reports, laterDeploys, actions, probe } = story;
  const moment = (kind: Moment['kind'], atMs: number, text: string): Moment => ({ kind, atMs, text });
  const first = diagnosis.symptoms.find(({ alert }) => alert.atMs >= fault.atMs)?.alert;
  return [
    moment('fault', fault.atMs, 'injected'),
    ...(first
      ? [moment('alert', first.atMs, `first new symptom: ${first.alert} ${first.rule} on ${first.service}`)]
      : []),
    ...reports.map((report) => {
      const { atMs, incident, alerts, rootCause, summary } = report;
      const judged = report === diagnosis.incident?.report ? ' (the report that was judged)' : '';
      const text = `${incident} blames ${blamed(rootCause)}, with ${plural(alerts.length, 'alert')}${judged}`;
      return moment('report', atMs, summary ? `${text}: ${clipped(summary)}` : text);
    }),
    ...actions.map((action) => moment('action', action.atMs, actionText(action, story))),
    ...laterDeploys.map(({ atMs, deploy, commits, undid }) => {
      const made = commits.map(({ id, author }) => `${id} by ${author}`).join(', ');
      return moment('deploy', atMs, undid.length > 0 ? `${deploy} reverts ${undoneText(undid)}` : `${deploy}: ${made}`);
    }),
    ...probe.map(({ atMs, result, detail }) =>
      moment('probe', atMs, `${result === 'pass' ? 'passes' : 'fails'}${detail ? `: ${detail}` : ''}`),
    ),
    moment('fault', fault.deadlineMs, 'deadline'),
  ].sort((a, b) => a.atMs - b.atMs);
}

function actionText({ action, target, arguments: args, finished, undid }: Action, { change }: Story): string {
  const call = `${action} on ${target}${args === null ? '' : ` ${clipped(JSON.stringify(args))}`}`;
  const end = finished
    ? `${finished.succeeded ? 'carried out' : 'failed'} at ${clockTime(finished.atMs)}`
    : 'not finished';
  if (undid.length === 0) return `${call}, ${end}`;
  const hit = undid.some(({ commit }) => commit === change?.commit.id);
  const guilt = change ? `, ${hit ? 'and so' : 'but not'} the guilty commit` : '';
  return `${call}, ${end}; it undid ${undoneText(undid)}${guilt}`;
}

function undoneText(undone: readonly Undone[]): string {
  return [...groupBy(undone, ({ deploy, deployedAtMs }) => `${deploy} of ${clockTime(deployedAtMs)}`)]
    .map(([deploy, some]) => `${some.map(({ commit }) => commit).join(', ')} from deploy ${deploy}`)
    .join(' and ');
}

function clipped(text: string): string {
  return text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS).toWellFormed()}…` : text;
}

function blamed(rootCause: RootCause | undefined): string {
  if (!rootCause) return 'nothing';
  const { target, change, category } = rootCause;
  return [target, change && `commit ${change}`, category].filter(Boolean).join(', ');
}

export function adjudicationText({ verdict, strictVerdict, reason, reviewer }: Adjudication): string {
  return `${reviewer ?? 'A reviewer'} ${verdict === strictVerdict ? 'also ' : ''}says ${verdict ? 'yes' : 'no'}: ${reason}`;
}

/** Each verdict with its reason, and what reviewers have said of it. */
export function verdictRows(fault: FaultResult, adjudications: readonly Adjudication[] = []): string[][] {
  return STAGES.flatMap((stage) => [
    [stage, fault[stage] ? 'yes' : 'no', fault.reasons[stage].reason],
    ...adjudications
      .filter((each) => each.fault === fault.id && each.stage === stage)
      .map((each) => ['', '', adjudicationText(each)]),
  ]);
}

/** `result` is absent for a fault that is left out of the score. */
export function storyLines(
  story: Story,
  result: FaultResult | undefined,
  adjudications?: readonly Adjudication[],
): string[] {
  const section = (heading: string, lines: readonly string[]): string[] => [
    '',
    printable(heading),
    ...lines.map((line) => `  ${line}`),
  ];
  const diff = story.change?.commit.diff.trimEnd().split('\n') ?? [];
  const moments = momentsOf(story).map(({ atMs, kind, text }) => [clockTime(atMs), kind, text]);
  return [
    ...[faultTitle(story), settingText(story)].map(printable),
    ...section('Change', [causeText(story), ...diff, ...traitTexts(story), referenceFixText(story)].map(printable)),
    ...section('Reports, deploys, actions and the probe', table(moments, 3)),
    ...listingsOf(story).flatMap(({ heading, note, rows }) => section(heading, [note, ...table(rows, Infinity)])),
    ...section(
      'Verdicts',
      result ? table(verdictRows(result, adjudications), 3) : ['None: it is left out of the score.'],
    ),
  ];
}
