import { groupBy, obtain } from '../common/collections.ts';
import { HOUR, MINUTE, SECOND } from '../common/duration.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { TRAITS } from '../faults/traits.ts';
import { sampleFaults } from './draw.ts';
import { IntervalIndex } from './interval-index.ts';
import type { PlannedDeploy, PlannedFault } from './schedule.ts';
import { loudestServices, planTraitDeploys } from './trait-deploys.ts';

/** The harmless deploys around the faults. */

const TRIES = 30;
const SAMPLED = { marathons: 5, faults: 60 };
const SCATTERED = { fromMs: -4 * MINUTE, toMs: 4 * MINUTE };
/** How long a harmless rollout takes at most. */
const ROLLOUT_MS = 20 * SECOND;
/** How often a fault has a harmless deploy to one of its loudest services, and how long before the fault. */
const DECOY = { share: 0.5, amongLoudest: 2, leastSeconds: 21, mostSeconds: 90 };
/** How often a fault with no such deploy has one to any service. The deploys among the noise add to these. */
const ANYWHERE_SHARE = 0.6;
/**
 * No alert names the service of a distant fault, and the time of its deploy must not name it either. So this many other
 * services deploy at about that time, which is a little later if the change has a flag to switch.
 */
const ALONGSIDE = { deploys: 2, fromMs: -8 * SECOND, toMs: 12 * SECOND };
/** A fault has its target to itself, so a harmless deploy too goes where no other is this near, before or after it. */
const QUIET = { beforeMs: 3 * MINUTE, afterMs: 4 * MINUTE };
/** As with faults, a service becomes less likely with each deploy that it already has. */
const DEPLOY_PENALTY = 0.3;
/**
 * How often a deploy has a harmless one to its service just before or just after it. A neighbour is itself a harmless
 * deploy that is close to another, so the other harmless deploys need fewer.
 */
const NEIGHBOUR = { ofGuilty: 0.25, ofHarmless: 0.08, leastSeconds: 6, mostSeconds: 30 };
/** These are counted with the guilty commits, so that the harmless ones of a short run do not give its faults away. */
const PRIOR_COMMITS = { code: 3.5, config: 1.5 };

export type PlacedFault = PlannedFault & { fault: AdmittedFault };

/** Each fault from its first deploy until its target is free again. */
export function indexOf(faults: readonly PlacedFault[]): IntervalIndex<PlacedFault> {
  const index = new IntervalIndex<PlacedFault>();
  for (const fault of faults) index.add(fault.plantAtMs ?? fault.atMs, fault.reservedUntilMs, fault);
  return index;
}

/** The share of the faults' commits that change code. */
export function codeShareOf(faults: readonly PlacedFault[]): number {
  const commitsOf = (family: keyof typeof PRIOR_COMMITS): number =>
    PRIOR_COMMITS[family] + faults.filter(({ fault }) => fault.family === family).flatMap(deploysOf).length;
  return commitsOf('code') / (commitsOf('code') + commitsOf('config'));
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
 * Harmless deploys near the faults, so that the rates of both kinds rise and fall together, and with the same gaps to the other
 * deploys of their service. None restarts pods that a fault lives in.
 */
export function planDeploys(
  random: Random,
  catalogue: readonly AdmittedFault[],
  faults: readonly PlacedFault[],
  durationMs: number,
  misleading: boolean,
): PlannedDeploy[] {
  const onService = faults.flatMap((fault) => targetsOf(fault).map((service) => ({ service, fault })));
  const active = new Map(
    [...groupBy(onService, ({ service }) => service)].map(([service, own]) => [
      service,
      indexOf(own.map(({ fault }) => fault)),
    ]),
  );
  const faultsOn = ({ service, atMs }: PlannedDeploy): PlacedFault[] => [
    ...(active.get(service)?.overlapping(atMs, atMs + ROLLOUT_MS) ?? []),
  ];
  const fits = (deploy: PlannedDeploy, apartMs: number): boolean =>
    deploy.atMs >= ROLLOUT_MS &&
    deploy.atMs <= durationMs - ROLLOUT_MS &&
    faultsOn(deploy).every(
      ({ fault, atMs }) => deploy.atMs <= atMs - apartMs || (!fault.restartHelps && deploy.atMs >= atMs + apartMs),
    );

  const guilty = faults.flatMap(deploysOf);
  const deployable = new Set(catalogue.flatMap(({ family, target }) => (family === 'chaos' ? [] : target)));
  const ofTraits = planTraitDeploys(random, faults, deployable);
  const calendar = new Calendar([...guilty, ...ofTraits]);
  const harmless = [
    ...nearFaults(random, likelyServices(random, catalogue, misleading), faults, calendar, misleading, (deploy) =>
      fits(deploy, ROLLOUT_MS),
    ),
    ...ofTraits,
  ];
  const neighbours = [
    ...guilty.filter(() => random.chance(NEIGHBOUR.ofGuilty)),
    ...harmless.filter(() => random.chance(NEIGHBOUR.ofHarmless)),
  ]
    .map(({ service, atMs }): PlannedDeploy => {
      const apartMs = random.integer(NEIGHBOUR.leastSeconds, NEIGHBOUR.mostSeconds) * SECOND;
      return { atMs: atMs + random.pick([-apartMs, apartMs]), service, kind: 'neighbour' };
    })
    .filter((deploy) => fits(deploy, NEIGHBOUR.leastSeconds * SECOND));
  // A catalogue with no code faults belongs to a user's application, which has no library of changes.
  const reverts = catalogue.some(({ family }) => family === 'code')
    ? revertsOf(
        random,
        harmless,
        faults,
        calendar,
        (deploy) => fits(deploy, ROLLOUT_MS) && faultsOn(deploy).length === 0,
      )
    : [];
  return [...harmless, ...neighbours, ...reverts].sort((a, b) => a.atMs - b.atMs);
}

function targetsOf({ target, partner }: PlacedFault): string[] {
  return partner ? [target, partner] : [target];
}

function deploysOf({ fault, target, partner, plantAtMs, atMs }: PlacedFault): PlannedDeploy[] {
  if (fault.family === 'chaos') return [];
  return [{ service: target, atMs: plantAtMs ?? atMs }, ...(partner ? [{ service: partner, atMs }] : [])];
}

/** The deploys that have been planned for each service. */
class Calendar {
  readonly #byService = new Map<string, IntervalIndex<PlannedDeploy>>();

  constructor(deploys: readonly PlannedDeploy[]) {
    for (const deploy of deploys) this.add(deploy);
  }

  add(deploy: PlannedDeploy): void {
    obtain(this.#byService, deploy.service, () => new IntervalIndex()).add(deploy.atMs, deploy.atMs, deploy);
  }

  count(service: string, fromMs: number, toMs: number): number {
    return this.#byService.get(service)?.overlapping(fromMs, toMs).size ?? 0;
  }
}

/** Some services have more defects than others, so this names a service once for each defect of a few sampled marathons. */
function likelyServices(random: Random, catalogue: readonly AdmittedFault[], misleading: boolean): string[] {
  return Array.from({ length: SAMPLED.marathons }, () =>
    sampleFaults(random, catalogue, SAMPLED.faults, { misleading }),
  )
    .flat()
    .flatMap(({ fault }) => (fault.family === 'chaos' ? [] : fault.target));
}

/** Plans the deploys that go with each fault, where there is room, and adds them to the calendar. */
function nearFaults(
  random: Random,
  services: readonly string[],
  faults: readonly PlacedFault[],
  calendar: Calendar,
  misleading: boolean,
  fits: (deploy: PlannedDeploy) => boolean,
): PlannedDeploy[] {
  const deployable = groupBy(services, (service) => service);
  const hasRoom = (deploy: PlannedDeploy): boolean =>
    fits(deploy) && calendar.count(deploy.service, deploy.atMs - QUIET.beforeMs, deploy.atMs + QUIET.afterMs) === 0;

  const decoy = ({ fault, atMs }: PlacedFault): PlannedDeploy[] => {
    const loud = loudestServices(fault)
      .filter((service) => deployable.has(service))
      .slice(0, DECOY.amongLoudest);
    const beforeMs = random.integer(DECOY.leastSeconds, DECOY.mostSeconds) * SECOND;
    return random
      .shuffled(loud)
      .map((service) => ({ service, atMs: atMs - beforeMs }))
      .filter(hasRoom)
      .slice(0, 1);
  };
  const anywhere = ({ atMs }: PlacedFault, { fromMs, toMs } = SCATTERED): PlannedDeploy[] => {
    const weights = new Map(
      [...deployable].map(([service, { length }]) => [
        service,
        length * DEPLOY_PENALTY ** calendar.count(service, atMs - HOUR, atMs),
      ]),
    );
    return firstResult(() => {
      const deploy = {
        atMs: secondsBetween(random, atMs + fromMs, atMs + toMs),
        service: random.weighted([...weights.keys()], (service) => weights.get(service) ?? 0),
      };
      return hasRoom(deploy) ? deploy : undefined;
    });
  };
  const booked = (deploys: PlannedDeploy[]): PlannedDeploy[] => {
    for (const deploy of deploys) calendar.add(deploy);
    return deploys;
  };
  if (services.length === 0) return [];
  // These need their room at one moment, so they go first, and every distant fault gets one before any gets two.
  const distant = new Set(faults.filter(({ fault }) => misleading && TRAITS.distant(fault)));
  const alongside = Array.from({ length: ALONGSIDE.deploys }).flatMap(() =>
    [...distant].flatMap((fault) => booked(anywhere(fault, ALONGSIDE))),
  );
  const others = faults
    .filter((fault) => !distant.has(fault))
    .flatMap((fault) =>
      booked(random.chance(DECOY.share) ? decoy(fault) : random.chance(ANYWHERE_SHARE) ? anywhere(fault) : []),
    );
  return [...alongside, ...others];
}

/** As a defect is reverted when its fault ends, so is a harmless deploy after as long, unless another has come since. */
function revertsOf(
  random: Random,
  deploys: readonly PlannedDeploy[],
  faults: readonly PlacedFault[],
  calendar: Calendar,
  fits: (deploy: PlannedDeploy) => boolean,
): PlannedDeploy[] {
  return deploys.flatMap(({ service, atMs }) => {
    const like = random.pick(faults);
    const reverts: PlannedDeploy = { service, atMs: atMs + like.deadlineMs - like.atMs, kind: 'reverts' };
    return fits(reverts) && calendar.count(service, atMs + 1, reverts.atMs + MINUTE) === 0 ? reverts : [];
  });
}
