import { FAMILIES } from '../bundles/evidence.ts';
import type { BundleResult, FaultResult, Stage } from '../scoring/score.ts';
import { percent, printable, table } from './text.ts';

const STAGES: readonly Stage[] = ['correlated', 'localized', 'repaired'];

/** A run's result for the terminal: the score, the funnel by family, and the figures beside the score. */
export function summaryOf(result: BundleResult): string {
  const { app, agent, model, label, seed, venue, score, notes } = result;
  const lines = [
    printable(
      `${app}, agent ${agent}${model === null ? '' : ` on ${model}`}${label === null ? '' : ` (${label})`}, seed ${seed}, ${venue} venue`,
    ),
    '',
    `Score ${score.toFixed(1)} of 100`,
    ...notes.map(printable),
    '',
    ...funnelOf(result),
    '',
    ...table(figuresOf(result), 2),
  ];
  return `${lines.join('\n')}\n`;
}

/** A fault passes a step of the funnel only if it passed the ones before, as in the score. */
function funnelOf({
  faults,
  correlation,
  localization,
  repair,
  mttdSeconds,
  mttlSeconds,
  mttrSeconds,
}: BundleResult): string[] {
  const row = (name: string, group: readonly FaultResult[]): string[] => [
    name,
    String(group.length),
    ...STAGES.map((_, step) =>
      String(group.filter((fault) => STAGES.slice(0, step + 1).every((stage) => fault[stage])).length),
    ),
  ];
  return table([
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
  ]);
}

function figuresOf(result: BundleResult): string[][] {
  const { journeys, degradationPct, alerts, concurrency, interventions } = result;
  const bad = `${journeys.failed + journeys.slow} of ${journeys.total} journeys failed or slow`;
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
    ...agentFiguresOf(result),
    ['Evidence', result.evidenceSha256],
    ['Bundle', result.bundle],
  ];
}

function agentFiguresOf({
  outcomes,
  model,
  tokens,
  costUsd,
  costPerRepairUsd,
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
  if (model !== null) rows.push(['Model', tokens === null ? 'usage unknown' : `${tokens} tokens, ${cost}`]);
  if (providerHealth) {
    const { requests, failures, waitedSeconds } = providerHealth;
    rows.push([
      'Provider',
      `${requests} requests; failures: ${counted(failures) || 'none'}; waited ${Math.round(waitedSeconds)} s`,
    ]);
  }
  return rows;
}

/** Every fault, with the reason for each verdict. */
export function verdictsOf({ faults }: BundleResult): string {
  const lines = faults.flatMap((fault) => [
    printable(
      `${fault.id}  ${fault.mechanism} on ${fault.target} (${fault.family}), ${fault.injectedAtSeconds} s to ${fault.deadlineSeconds} s`,
    ),
    ...table(
      STAGES.map((stage) => ['', stage, fault[stage] ? 'yes' : 'no', fault.reasons[stage].reason]),
      4,
    ),
  ]);
  return `${lines.join('\n')}\n`;
}
