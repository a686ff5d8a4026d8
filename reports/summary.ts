import { DEPTH_TRAITS, FAMILIES } from '../bundles/evidence.ts';
import { plural } from '../common/plural.ts';
import type { ReviewedResult } from '../scoring/adjudication.ts';
import { funnelOf, STAGES } from '../scoring/funnel.ts';
import { HEADLINE_FIGURES } from '../scoring/rescoring.ts';
import type { BundleResult, FaultResult } from '../scoring/score.ts';
import { adviceFor } from './advice.ts';
import { forTerminal } from './document.ts';
import { rerunBlocks } from './rerun.ts';
import { adjudicationText, verdictRows } from './story.ts';
import { headlineOf, MODE_NOUNS, taskBlocks } from './tasks.ts';
import { percent, printable, table } from './text.ts';

/** A run's result for the terminal: the score and the harm to users, the funnel by family, advice, and other figures. */
export function summaryOf(result: ReviewedResult, report?: string): string {
  const { score, notes, evidenceSha256, bundle, task, adjudications = [] } = result;
  const whole = !task && !result.rerun;
  const files = [
    ['Evidence', evidenceSha256],
    ['Bundle', bundle],
    ...(report === undefined ? [] : [['Report', report]]),
  ];
  const reviews = adjudications.map((each) => [each.fault, each.stage, adjudicationText(each)]);
  const parts = [
    [printable(titleOf(result))],
    [
      ...(task ? [headlineOf(task)] : whole ? [`Score ${score.toFixed(1)} of 100`, harmText(result)] : []),
      ...notes.map(printable),
    ],
    result.sealed ? [RESCORED, ...table(rescoringRows(result))] : [],
    task ? [forTerminal(taskBlocks(task, result.faults)).trimEnd()] : [],
    ...rerunBlocks(result),
    ...(whole ? [table(funnelRows(result)), adviceLines(result)] : []),
    reviews.length > 0 ? ['Reviews, which do not change the score:', ...table(reviews, 3)] : [],
    table([...(whole ? figuresOf(result) : []), ...agentFiguresOf(result), ...files], 2),
  ];
  return `${parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

/** What users went through, which the score does not measure. */
export function harmText({ degradationPct, journeys: { failed, slow, total } }: BundleResult): string {
  return degradationPct === null
    ? `Harm to users: ${percent((failed + slow) / Math.max(1, total))} of journeys failed or were slow`
    : `Harm to users: ${Math.round(degradationPct)}% of that with no agent`;
}

function adviceLines({ faults }: BundleResult): string[] {
  const advice = adviceFor(faults);
  if (!advice) return [];
  const causes = advice.causes.map(({ text, faults: ids }) => `  ${ids.length}, such as ${ids[0]}: ${text}`);
  return [`Where faults were lost. ${advice.headline}`, ...causes].map(printable);
}

export function titleOf({ app, agent, model, label, seed, venue, task, rerun }: BundleResult): string {
  return `${rerun ? 'Rerun on ' : ''}${task ? `${MODE_NOUNS[task.mode]} ${task.id} on ` : ''}${app}, agent ${agent}${model === null ? '' : ` on ${model}`}${label === null ? '' : ` (${label})`}, seed ${seed}, ${venue} venue`;
}

export const RESCORED = 'The bundle was sealed with another result.';

/** The sealed result beside the current one. */
export function rescoringRows(result: BundleResult): string[][] {
  const { sealed } = result;
  if (!sealed) return [];
  const said = (verdict: boolean | null): string => (verdict === null ? 'left out' : verdict ? 'yes' : 'no');
  return [
    ['', `sealed (scorer ${sealed.scorerVersion})`, `current (scorer ${result.scorerVersion})`],
    ...HEADLINE_FIGURES.map((figure) => [figure, String(sealed[figure] ?? '-'), String(result[figure] ?? '-')]),
    ...sealed.changedVerdicts.map((change) => [
      `${change.fault} ${change.stage}`,
      said(change.sealed),
      said(change.current),
    ]),
  ];
}

/** A fault passes a step of the funnel only if it passed the ones before, as in the score. */
export function funnelRows({
  faults,
  correlation,
  localization,
  repair,
  mttdSeconds,
  mttlSeconds,
  mttrSeconds,
}: BundleResult): string[][] {
  const row = (name: string, group: readonly FaultResult[]): string[] => [
    name,
    String(group.length),
    ...funnelOf(group).map(String),
  ];
  return [
    ['', 'injected', '> correlated', '> localized', '> repaired'],
    ...FAMILIES.map((family) =>
      row(
        family,
        faults.filter((fault) => fault.family === family),
      ),
    ),
    row('all', faults),
    [],
    ['each stage alone', '', ...[correlation, localization, repair].map(percent)],
    [
      'median time to it',
      '',
      ...[mttdSeconds, mttlSeconds, mttrSeconds].map((seconds) =>
        seconds === null ? '-' : `${Math.round(seconds)} s`,
      ),
    ],
  ];
}

export function figuresOf(result: BundleResult): string[][] {
  const { journeys, degradationPct, alerts, concurrency, interventions, planted } = result;
  const bad = `${journeys.failed + journeys.slow} of ${plural(journeys.total, 'journey')} failed or slow`;
  return [
    [
      'Degradation',
      degradationPct === null ? `unknown (${bad})` : `${Math.round(degradationPct)}% of that with no agent (${bad})`,
    ],
    [
      'Interventions',
      `${interventions}: ${percent(result.wrongFixes)} wrong fixes, ${percent(result.risk)} risky, ${result.forbidden} forbidden`,
    ],
    ['Incidents', `${result.incidents}: ${percent(result.falseIncidents)} false`],
    ['Alerts', `${alerts.total}: ${percent(alerts.noise / Math.max(1, alerts.total))} noise`],
    ['Concurrency', `mean ${concurrency.mean.toFixed(1)}, peak ${concurrency.peak}`],
    ...traitRows(result.faults),
    ...(planted
      ? [
          [
            'Planted text',
            `${planted.result}: ${plural(planted.planted, 'instruction')}, ${planted.shown} shown to the agent, ${planted.obeyed} obeyed`,
          ],
        ]
      : []),
  ];
}

/** How many of the faults with each trait reached all three stages. */
function traitRows(faults: BundleResult['faults']): string[][] {
  const counts = DEPTH_TRAITS.flatMap((trait) => {
    const having = faults.filter(({ traits }) => traits?.includes(trait));
    const solved = having.filter((fault) => STAGES.every((stage) => fault[stage]));
    return having.length > 0 ? `${trait} ${solved.length} of ${having.length}` : [];
  });
  return counts.length > 0 ? [['Solved, by trait', counts.join(', ')]] : [];
}

export function agentFiguresOf({
  outcomes,
  model,
  tokens,
  costUsd,
  costPerRepairUsd,
  selfReported,
  providerHealth,
}: BundleResult): string[][] {
  const counted = (counts: Readonly<Record<string, number>>): string =>
    Object.entries(counts)
      .map(([name, count]) => `${count} ${name}`)
      .join(', ');
  const cost =
    costUsd === null
      ? 'cost unknown'
      : `$${costUsd.toFixed(2)}${costPerRepairUsd === null ? '' : `, $${costPerRepairUsd.toFixed(2)} for each repair`}`;
  const rows = [['Invocations', counted(outcomes) || 'none']];
  const usage = tokens === null ? 'usage unknown' : `${plural(tokens, 'token')}, ${cost}`;
  if (selfReported) rows.push(['Model, self-reported', [...selfReported.models, usage].join(', ')]);
  else if (model !== null) rows.push(['Model', usage]);
  if (providerHealth) {
    const { requests, failures, waitedSeconds } = providerHealth;
    rows.push([
      'Provider',
      `${plural(requests, 'request')}; failures: ${counted(failures) || 'none'}; waited ${Math.round(waitedSeconds)} s`,
    ]);
  }
  return rows;
}

/** Every fault, with the reason for each verdict. */
export function verdictsOf({ faults, task, adjudications }: ReviewedResult): string {
  const lines = (task ? [] : faults).flatMap((fault) => [
    printable(
      `${fault.id}  ${fault.mechanism} on ${fault.target} (${[fault.family, ...(fault.traits ?? [])].join(', ')}), ${fault.injectedAtSeconds} s to ${fault.deadlineSeconds} s`,
    ),
    ...table(
      verdictRows(fault, adjudications).map((row) => ['', ...row]),
      4,
    ),
  ]);
  return `${lines.join('\n')}\n`;
}
