import { clockTime, formatDuration, SECOND } from '../common/duration.ts';
import { plural } from '../common/plural.ts';
import type { RunSpec } from '../orchestrator/engine/spec.ts';
import { forTerminal } from '../reports/document.ts';
import { overrunNote } from '../schedules/plan.ts';
import { scalingOf } from '../schedules/profiled.ts';
import { plannedConcurrency } from '../schedules/seeded.ts';

/** The output of `--dry-run`. */

/** Says how the run's profile was scaled to fit it. Empty without a profile. */
export function loadNote({ config: { profile, cadenceMs, load }, catalogue }: RunSpec): string[] {
  if (!profile) return [];
  const scaling = scalingOf(profile, catalogue, cadenceMs, load);
  const figure = (value: number): number => Number(value.toPrecision(3));
  const median = formatDuration(Math.round(scaling.medianLifetimeMs / SECOND) * SECOND);
  return [
    `The load is ${figure(scaling.load)} times the history's, or ${figure(scaling.concurrency)} faults at once. Its incidents last ${figure(scaling.compression)} times as long as these faults (median ${median}).`,
  ];
}

export function planOf({ config, schedule, dryRunNotes }: RunSpec): object {
  return { app: config.app, seed: config.seed, context: config.cluster?.context, ...dryRunNotes?.fields, ...schedule };
}

export function planText(spec: RunSpec): string {
  const { config, schedule, dryRunNotes } = spec;
  const { faults, deploys, durationMs } = schedule;
  const { mean, peak } = plannedConcurrency(faults);
  const rows = faults.map(({ id, atMs, deadlineMs, catalogueId }) => [
    id,
    catalogueId,
    clockTime(atMs),
    clockTime(deadlineMs),
  ]);
  const paragraphs = [
    `${plural(faults.length, 'fault')} and ${plural(deploys.filter(({ kind }) => kind !== 'reverts').length, 'harmless deploy')} on ${config.app} in ${formatDuration(durationMs)}; ${mean.toFixed(1)} faults at once on average, and ${peak} at most.`,
    ...overrunNote(config, schedule),
    ...loadNote(spec),
    ...(dryRunNotes?.paragraphs ?? []),
    'Nothing has been changed.',
  ];
  return forTerminal([
    { kind: 'table', leftColumns: 2, rows: [['', 'fault', 'from', 'to'], ...rows] },
    ...paragraphs.map((text) => ({ kind: 'paragraph' as const, text })),
  ]);
}
