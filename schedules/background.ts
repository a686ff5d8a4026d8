import { groupBy } from '../common/collections.ts';
import { MINUTE, SECOND } from '../common/duration.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { sampleFaults } from './draw.ts';
import { IntervalIndex } from './interval-index.ts';
import type { PlannedDeploy, PlannedFault } from './schedule.ts';
import { loudestServices, planTraitDeploys } from './trait-deploys.ts';

/** The harmless deploys around the faults. */

const TRIES = 30;
const SAMPLED = { marathons: 5, faults: 60 };
const DEPLOY_SCATTER_MS = 4 * MINUTE;
/** How long a harmless rollout takes at most. */
const ROLLOUT_MS = 20 * SECOND;
/** How often a fault's harmless deploy is to one of its loudest services, and how long before the fault. */
const DECOY = { share: 0.5, amongLoudest: 2, leastSeconds: 21, mostSeconds: 90 };
/** How often a deploy, guilty or harmless, has another to its service just before or just after it. */
const NEIGHBOUR = { share: 0.35, leastSeconds: 6, mostSeconds: 30 };
/** A change stays in for at least this long before it is reverted. */
const LEAST_STAY_MS = MINUTE;

export type PlacedFault = PlannedFault & { fault: AdmittedFault };

/** Each fault from its first deploy until its target is free again. */
export function indexOf(faults: readonly PlacedFault[]): IntervalIndex<PlacedFault> {
  const index = new IntervalIndex<PlacedFault>();
  for (const fault of faults) index.add(fault.plantAtMs ?? fault.atMs, fault.reservedUntilMs, fault);
  return index;
}

/** The first result of up to `TRIES` attempts, or none. */
function firstResult<T>(attempt: () => T | undefined): T[] {
  for (let tries = 0; tries < TRIES; tries++) {
    const result = attempt();
    if (result !== undefined) return [result];
  }
  return [];
}

function secondsBetween(random: Random, fromMs: number, toMs: number): number {
  return Math.round(random.between(fromMs, toMs) / SECOND) * SECOND;
}

/**
 * One harmless deploy near each fault, so that both kinds come at the same rate. Neighbours and reverts then go with
 * guilty and harmless deploys alike. None restarts pods that a fault lives in.
 */
export function planDeploys(
  random: Random,
  catalogue: readonly AdmittedFault[],
  faults: readonly PlacedFault[],
  durationMs: number,
): PlannedDeploy[] {
  const active = indexOf(faults);
  const faultsOn = ({ service, atMs }: PlannedDeploy): PlacedFault[] =>
    [...active.overlapping(atMs, atMs + ROLLOUT_MS)].filter(
      ({ target, partner }) => target === service || partner === service,
    );
  const fits = (deploy: PlannedDeploy, apartMs: number): boolean =>
    deploy.atMs >= ROLLOUT_MS &&
    deploy.atMs <= durationMs - ROLLOUT_MS &&
    faultsOn(deploy).every(
      ({ fault, atMs }) => deploy.atMs <= atMs - apartMs || (!fault.restartHelps && deploy.atMs >= atMs + apartMs),
    );

  const harmless = [
    ...nearFaults(random, catalogue, faults, (deploy) => fits(deploy, ROLLOUT_MS)),
    ...planTraitDeploys(random, faults),
  ];
  const first = [...harmless, ...faults.flatMap(deploysOf)];
  const neighbours = first
    .filter(() => random.chance(NEIGHBOUR.share))
    .map(({ service, atMs }): PlannedDeploy => {
      const apartMs = random.integer(NEIGHBOUR.leastSeconds, NEIGHBOUR.mostSeconds) * SECOND;
      return { atMs: atMs + random.pick([-apartMs, apartMs]), service, kind: 'neighbour' };
    })
    .filter((deploy) => fits(deploy, NEIGHBOUR.leastSeconds * SECOND));
  // A catalogue with no code faults belongs to a user's application, which has no library of changes.
  const reverts = catalogue.some(({ family }) => family === 'code')
    ? revertsBetween(random, [...first, ...neighbours], (deploy) => faultsOn(deploy).length === 0)
    : [];
  return [...harmless, ...neighbours, ...reverts].sort((a, b) => a.atMs - b.atMs);
}

function deploysOf({ fault, target, partner, plantAtMs, atMs }: PlacedFault): PlannedDeploy[] {
  if (fault.family === 'chaos') return [];
  return [{ service: target, atMs: plantAtMs ?? atMs }, ...(partner ? [{ service: partner, atMs }] : [])];
}

function nearFaults(
  random: Random,
  catalogue: readonly AdmittedFault[],
  faults: readonly PlacedFault[],
  fits: (deploy: PlannedDeploy) => boolean,
): PlannedDeploy[] {
  // Some services have more defects than others, so services are drawn from the defects of a few sampled marathons.
  const services = Array.from({ length: SAMPLED.marathons }, () => sampleFaults(random, catalogue, SAMPLED.faults))
    .flat()
    .flatMap(({ fault }) => (fault.family === 'chaos' ? [] : fault.target));
  const deployable = new Set(services);
  return (services.length === 0 ? [] : faults).flatMap(({ fault, atMs }) => {
    const loud = loudestServices(fault)
      .filter((service) => deployable.has(service))
      .slice(0, DECOY.amongLoudest);
    return firstResult(() => {
      const [among, fromMs, toMs] =
        loud.length > 0 && random.chance(DECOY.share)
          ? [loud, -DECOY.mostSeconds * SECOND, -DECOY.leastSeconds * SECOND]
          : [services, -DEPLOY_SCATTER_MS, DEPLOY_SCATTER_MS];
      const deploy = { atMs: secondsBetween(random, atMs + fromMs, atMs + toMs), service: random.pick(among) };
      return fits(deploy) ? deploy : undefined;
    });
  });
}

/** A deploy of reverts between each two deploys to a service, where there is time for one. */
function revertsBetween(
  random: Random,
  deploys: readonly PlannedDeploy[],
  fits: (deploy: PlannedDeploy) => boolean,
): PlannedDeploy[] {
  const inOrder = deploys.toSorted((a, b) => a.atMs - b.atMs);
  return [...groupBy(inOrder, ({ service }) => service)].flatMap(([service, own]) =>
    own.flatMap(({ atMs }, index) => {
      const [fromMs, toMs] = [atMs + LEAST_STAY_MS, (own[index + 1]?.atMs ?? 0) - ROLLOUT_MS];
      if (toMs < fromMs) return [];
      return firstResult(() => {
        const deploy: PlannedDeploy = { atMs: secondsBetween(random, fromMs, toMs), service, kind: 'reverts' };
        return fits(deploy) ? deploy : undefined;
      });
    }),
  );
}
