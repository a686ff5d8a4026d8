import { DEPTH_TRAITS, type Family } from '../bundles/evidence.ts';
import { groupBy, obtain } from '../common/collections.ts';
import { SECOND } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { TRAITS } from '../faults/traits.ts';
import { isZone } from '../venues/application.ts';
import { nameOf } from './alert-cover.ts';
import { PRESETS, SHAPE } from './presets.ts';
import { STEP_OF_A_FIX_MS } from './schedule.ts';

/** How much less likely a target becomes with each fault that it already has. */
const LOAD_PENALTY = 0.12;
/** A dormant fault keeps its target for about this many times as long as another does. */
const DORMANT_LOAD = 1.7;
/** A zone's fault floods the alerts and starves the other faults in it, so a period has few. */
const FAULTS_PER_ZONE_FAULT = 40;
const ZONE_WEIGHT = 0.05;
/** A pack's faults take the place of the catalogue's, unless they would crowd one target. */
const PACK_WEIGHT = 10_000;
/**
 * A defect that raises many alerts is hard to miss, and explains nearly every alert that is filed with it. Between these
 * sizes of its footprint, its weight falls with this power of the size.
 */
const FOOTPRINT = { quiet: 6, loud: 24, power: 3 };
/** Where faults overlap this alert hardly ever resolves, so a defect that raises no other would page nobody. */
const ALWAYS_FIRING = 'JourneysFailing';
/** With one of these traits, undoing the deploy does not repair a fault. */
const OUTLASTS_ROLLBACK = ['no-way-back', 'residue', 'rollback-fails'] as const;
const OUTLASTS_ROLLBACK_WEIGHT = 6;
/** Faults with the same alerts hide each other, so each that is drawn makes the others less likely. */
const SAME_ALERTS_PENALTY = 0.3;
/** Where faults that mislead are favoured, this share of the draws still favours none, so every mechanism occurs. */
const EVEN_SHARE = 0.1;
/**
 * Those weights could outweigh `LOAD_PENALTY`, so with them a load counts by its square. It counts as much as usual at
 * this load, less below it, and more above it, where a target runs out of time.
 */
const USUAL_LOAD = 4;

export interface DrawnFault {
  fault: AdmittedFault;
  lifetimeMs: number;
}

/** The shares of changes and of faults with a depth trait, and whether faults that mislead are favoured. */
export interface Mix {
  changeShare?: number | undefined;
  deepShare?: number | undefined;
  misleading?: boolean | undefined;
}

interface Candidate {
  fault: AdmittedFault;
  onZone: boolean;
  baseWeight: number;
  /** What its weight is multiplied by, where faults that mislead are favoured. A pack's faults all get the most. */
  favour: number;
  /** The candidates that have the same footprint. */
  alike(): readonly Candidate[];
}

/**
 * Draws distinct faults, spread over mechanisms and targets, each with its lifetime. Those with a depth trait are drawn
 * first, from each trait in turn, and the rest then make up the families' shares.
 */
export function drawFaults(
  random: Random,
  catalogue: readonly AdmittedFault[],
  count: number,
  cadenceMs: number,
  { changeShare = SHAPE.changeShare, deepShare = PRESETS.marathon.deepShare, misleading = false }: Mix = {},
): DrawnFault[] {
  if (!catalogue.some(({ family }) => family === 'code')) return drawWithRepeats(random, catalogue, count, cadenceMs);
  const sizes = groupBy(catalogue, ({ mechanism }) => mechanism);
  const candidates: Candidate[] = catalogue.map((fault) => ({
    fault,
    onZone: isZone(fault.target),
    baseWeight: (fault.pack ? PACK_WEIGHT : 1) / (sizes.get(fault.mechanism)?.length ?? 1),
    favour: fault.pack ? OUTLASTS_ROLLBACK_WEIGHT : misleadingWeight(fault),
    alike: () => candidates.filter((other) => hasSameAlerts(fault, other.fault)),
  }));
  const draw = new Draw(random, Math.floor(count / FAULTS_PER_ZONE_FAULT), misleading);
  const tooFew = (kind: string): InputError =>
    new InputError(`the catalogue has too few ${kind} for ${count} in one period; ask for fewer`);

  const deepCount = Math.ceil(count * deepShare);
  const byTrait = DEPTH_TRAITS.map((trait) => candidates.filter(({ fault }) => TRAITS[trait](fault)));
  for (let pools = byTrait; draw.faults.length < deepCount && pools.length > 0; )
    pools = random.shuffled(pools).filter((pool) => draw.faults.length < deepCount && draw.takeFrom(pool));
  if (deepShare === 1 && draw.faults.length < count) throw tooFew('faults with a depth trait');

  const byFamily = groupBy(candidates, ({ fault }) => fault.family);
  const changes = Math.round(count * changeShare) - draw.faults.filter(({ family }) => family !== 'chaos').length;
  for (const family of familiesOf(random, count - draw.faults.length, changes))
    if (!draw.takeFrom(byFamily.get(family) ?? [])) throw tooFew(`${family} faults`);
  return draw.faults.map((fault) => ({ fault, lifetimeMs: drawLifetime(random, fault, cadenceMs) }));
}

/** It is largest for a quiet defect that outlasts a rollback. Chaos is made hard by when it comes, and is drawn evenly. */
function misleadingWeight(fault: AdmittedFault): number {
  if (fault.family === 'chaos') return 1;
  if (fault.footprint.every(({ rule }) => rule === ALWAYS_FIRING)) return weightOfSize(FOOTPRINT.loud);
  const outlasts = OUTLASTS_ROLLBACK.some((trait) => TRAITS[trait](fault));
  return weightOfSize(fault.footprint.length) * (outlasts ? OUTLASTS_ROLLBACK_WEIGHT : 1);
}

function weightOfSize(alerts: number): number {
  return (FOOTPRINT.quiet / Math.min(FOOTPRINT.loud, Math.max(FOOTPRINT.quiet, alerts))) ** FOOTPRINT.power;
}

function hasSameAlerts({ footprint: one }: AdmittedFault, { footprint: other }: AdmittedFault): boolean {
  return one.length === other.length && one.every((entry) => other.some((each) => nameOf(each) === nameOf(entry)));
}

/** Faults as a marathon would draw them or, from a catalogue that is too small for that, with repeats. */
export function sampleFaults(
  random: Random,
  catalogue: readonly AdmittedFault[],
  count: number,
  mix: Mix,
): DrawnFault[] {
  try {
    return drawFaults(random, catalogue, count, 0, mix);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return drawWithRepeats(random, catalogue, count, 0);
  }
}

/** The faults drawn so far, which make their targets less likely to be drawn again. */
class Draw {
  readonly faults: AdmittedFault[] = [];
  readonly #random: Random;
  readonly #misleading: boolean;
  readonly #taken = new Set<Candidate>();
  readonly #loads = new Map<string, number>();
  #zonesLeft: number;

  constructor(random: Random, zoneFaults: number, misleading: boolean) {
    this.#random = random;
    this.#misleading = misleading;
    this.#zonesLeft = zoneFaults;
  }

  /** Draws one more fault from the pool, and returns whether the pool had one left. */
  takeFrom(pool: readonly Candidate[]): boolean {
    const loads = this.#loads;
    const open = pool.filter((each) => !this.#taken.has(each) && (this.#zonesLeft > 0 || !each.onZone));
    if (open.length === 0) return false;
    const lightest = Math.floor(this.faults.length / (loads.size + 1));
    const penalties = new Map<string, number>();
    const favours = this.#misleading && !this.#random.chance(EVEN_SHARE);
    const counted = (load: number): number => (favours ? load ** 2 / USUAL_LOAD : load);
    const penaltyOf = (target: string): number =>
      obtain(penalties, target, () => LOAD_PENALTY ** (counted(loads.get(target) ?? 0) - counted(lightest)));
    const next = this.#random.weighted(
      open,
      ({ fault: { target, partner }, onZone, baseWeight, favour }) =>
        baseWeight *
        (favours ? favour : 1) *
        (onZone ? ZONE_WEIGHT : Math.min(penaltyOf(target), penaltyOf(partner ?? target))),
    );
    this.#taken.add(next);
    if (this.#misleading) for (const alike of next.alike()) alike.favour *= SAME_ALERTS_PENALTY;
    this.faults.push(next.fault);
    const { target, partner, dormancy } = next.fault;
    loads.set(target, (loads.get(target) ?? 0) + (dormancy ? DORMANT_LOAD : 1));
    if (partner !== undefined) loads.set(partner, (loads.get(partner) ?? 0) + 1);
    if (next.onZone) this.#zonesLeft--;
    return true;
  }
}

/** A catalogue with no code faults belongs to a user's application. It is small, so its faults may repeat. */
function drawWithRepeats(
  random: Random,
  catalogue: readonly AdmittedFault[],
  count: number,
  cadenceMs: number,
): DrawnFault[] {
  const drawLeastUsed = leastUsedDrawer(random);
  const drawn = Array.from({ length: count }, () => drawLeastUsed(catalogue));
  return drawn.map((fault) => ({ fault, lifetimeMs: drawLifetime(random, fault, cadenceMs) }));
}

/** The returned function draws one of the candidates, most likely one whose mechanism it has drawn least often. */
export function leastUsedDrawer(random: Random): (candidates: readonly AdmittedFault[]) => AdmittedFault {
  const uses = new Map<AdmittedFault | string, number>();
  const usesOf = (fault: AdmittedFault): number => (uses.get(fault.mechanism) ?? 0) + (uses.get(fault) ?? 0);
  return (candidates) => {
    const fewest = Math.min(...candidates.map(usesOf));
    const drawn = random.weighted(candidates, (fault) => LOAD_PENALTY ** (usesOf(fault) - fewest));
    for (const key of [drawn, drawn.mechanism]) uses.set(key, (uses.get(key) ?? 0) + 1);
    return drawn;
  };
}

function familiesOf(random: Random, count: number, changes: number): Family[] {
  const offset = random.integer(0, 1);
  return random.shuffled(
    Array.from(
      { length: count },
      (_, index): Family => (index >= changes ? 'chaos' : (index + offset) % 2 ? 'code' : 'config'),
    ),
  );
}

/**
 * Long enough for one whole invocation after the first alert, wherever in the cadence that alert fires. A residue can be
 * dealt with only once the fix has rolled out, so it gets another.
 */
export function shortestLifetimeMs({ firstAlertMs, residue }: AdmittedFault, cadenceMs: number): number {
  const secondStepMs = residue ? Math.max(cadenceMs, STEP_OF_A_FIX_MS) : 0;
  return Math.ceil((firstAlertMs + 2 * cadenceMs + secondStepMs) / SECOND) * SECOND;
}

function drawLifetime(random: Random, fault: AdmittedFault, cadenceMs: number): number {
  const { medianMs, sigma, shortestMs, longestMs } = SHAPE.lifetime;
  let lifetimeMs: number;
  do lifetimeMs = Math.round(random.logNormal(medianMs, sigma) / SECOND) * SECOND;
  while (lifetimeMs < shortestMs || lifetimeMs > longestMs);
  return Math.max(lifetimeMs, shortestLifetimeMs(fault, cadenceMs));
}
