import type { App } from '../apps/app.ts';
import { formatDuration } from '../common/duration.ts';
import { InputError, must } from '../common/errors.ts';
import { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { depthTraitsOf, type Split, splitOf } from '../faults/traits.ts';
import { SAMPLE_MS } from '../venues/telemetry/metrics.ts';
import { codeShareOf, type PlacedFault, planDeploys } from './background.ts';
import { withEarlyTwins } from './early-twins.ts';
import { filled } from './filled.ts';
import { asListed, type ListedFault } from './listed.ts';
import { planNoise } from './noise.ts';
import { PRESETS, type PresetName } from './presets.ts';
import type { Profile } from './profile.ts';
import { withProfile } from './profiled.ts';
import type { PlannedFault, Schedule } from './schedule.ts';
import { atConstantLoad, atRisingRate, type FaultPlan } from './seeded.ts';

/** The part of a run's config that decides its schedule. */
export interface Scheduling {
  seed: number;
  cadenceMs: number;
  schedule: PresetName | readonly ListedFault[];
  faults?: number | undefined;
  durationMs?: number | undefined;
  concurrency?: number | undefined;
  allowNodeFaults?: boolean | undefined;
  split?: Split | undefined;
  profile?: Profile | undefined;
  load?: number | undefined;
  withoutNoise?: boolean | undefined;
}

/** A run lasts as long as was asked, or until its last fault has been cleaned up if that is later. */
export function planSchedule(app: App, catalogue: readonly AdmittedFault[], scheduling: Scheduling): Schedule {
  const { faults: drawn, durationMs: askedMs } = planFaults(app, catalogue, scheduling);
  const lastMs = drawn.reduce((latest, { reservedUntilMs }) => Math.max(latest, reservedUntilMs), askedMs);
  const durationMs = Math.ceil(lastMs / SAMPLE_MS) * SAMPLE_MS;
  const byId = new Map(catalogue.map((fault) => [fault.id, fault]));
  const placed = withEarlyTwins(
    drawn.map((planned) => ({ ...planned, fault: must(byId.get(planned.catalogueId), 'fault') })),
  );
  const misleading = typeof scheduling.schedule === 'string' && PRESETS[scheduling.schedule].misleading;
  return {
    durationMs,
    faults: placed.map(plannedOf),
    deploys: planDeploys(Random.stream(scheduling.seed, 'deploys'), catalogue, placed, durationMs, misleading),
    noise: scheduling.withoutNoise
      ? []
      : planNoise(Random.stream(scheduling.seed, 'noise'), app, catalogue, placed, durationMs),
    codeShare: codeShareOf(placed),
  };
}

function plannedOf(placed: PlacedFault): PlannedFault {
  const { fault: _fault, ...planned } = placed;
  return planned;
}

/** Tells the user if faults make a run longer than the duration that was asked for. */
export function overrunNote(
  { durationMs: askedMs }: Pick<Scheduling, 'durationMs'>,
  { durationMs }: Schedule,
): string[] {
  if (askedMs === undefined || durationMs < askedMs + SAMPLE_MS) return [];
  return [
    `The run lasts ${formatDuration(durationMs)}, though its duration is ${formatDuration(askedMs)}: it ends only when its last fault has had its lifetime and been cleaned up. For a shorter run, list faults with short lifetimes in a schedule file.`,
  ];
}

function planFaults(
  app: App,
  catalogue: readonly AdmittedFault[],
  { schedule, concurrency, allowNodeFaults, split, profile, load, ...rest }: Scheduling,
): FaultPlan {
  if (typeof schedule !== 'string')
    return { faults: asListed(catalogue, schedule, rest.cadenceMs, allowNodeFaults), durationMs: rest.durationMs ?? 0 };
  const request = { ...rest, preset: PRESETS[schedule] };
  const allowed = catalogue
    .filter(({ touchesNodes }) => allowNodeFaults || !touchesNodes)
    .filter((fault) => split === undefined || fault.pack !== undefined || splitOf(fault) === split)
    .filter((fault) => request.preset.deepShare < 1 || depthTraitsOf(fault).length > 0);
  if (profile) return withProfile(allowed, request, profile, load);
  if (allowed.length === 0) throw new InputError('no admitted fault is left to draw from');
  if (app.fewTargets) return filled(allowed, request, concurrency);
  if (concurrency === undefined) return atRisingRate(allowed, request);
  // Every fault alerts on the entry service. An incident there could hold the symptoms of all the active faults, and so
  // make their incidents complete for free at high levels only.
  const behindEntry = allowed.filter(({ target }) => target !== app.entry);
  return atConstantLoad(behindEntry, request, concurrency);
}
