import type { Family } from '../bundles/evidence.ts';
import { groupBy } from '../common/collections.ts';
import { SECOND } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { isZone } from '../venues/application.ts';
import { SHAPE } from './presets.ts';

/** How much less likely a target becomes with each fault that it already has. */
const LOAD_PENALTY = 0.12;
/** A zone's fault floods the alerts and starves the other faults in it, so a period has few. */
const FAULTS_PER_ZONE_FAULT = 40;
const ZONE_WEIGHT = 0.05;
/** A pack's faults take the place of the catalogue's, unless they would crowd one target. */
const PACK_WEIGHT = 10_000;

export interface DrawnFault {
  fault: AdmittedFault;
  lifetimeMs: number;
}

/** Draws distinct faults, evenly over mechanisms and targets, each with its lifetime. */
export function drawFaults(
  random: Random,
  catalogue: readonly AdmittedFault[],
  count: number,
  cadenceMs: number,
  changeShare: number = SHAPE.changeShare,
): DrawnFault[] {
  if (!catalogue.some(({ family }) => family === 'code')) return drawAnyOf(random, catalogue, count, cadenceMs);
  const sizes = groupBy(catalogue, ({ mechanism }) => mechanism);
  const drawn = new Set<AdmittedFault>();
  const loads = new Map<string, number>();
  const weightOf = ({ mechanism, target, pack }: AdmittedFault): number => {
    const evenly = (pack ? PACK_WEIGHT : 1) / (sizes.get(mechanism)?.length ?? 1);
    const lightest = Math.floor(drawn.size / (loads.size + 1));
    return evenly * (isZone(target) ? ZONE_WEIGHT : LOAD_PENALTY ** ((loads.get(target) ?? 0) - lightest));
  };
  for (const family of familiesOf(random, count, changeShare)) {
    const zoneAllowed =
      [...drawn].filter(({ target }) => isZone(target)).length < Math.floor(count / FAULTS_PER_ZONE_FAULT);
    const open = catalogue.filter(
      (fault) => fault.family === family && !drawn.has(fault) && (zoneAllowed || !isZone(fault.target)),
    );
    if (open.length === 0)
      throw new InputError(`the catalogue has too few ${family} faults for ${count} in one period; ask for fewer`);
    const fault = random.weighted(open, weightOf);
    drawn.add(fault);
    loads.set(fault.target, (loads.get(fault.target) ?? 0) + 1);
  }
  return [...drawn].map((fault) => ({ fault, lifetimeMs: drawLifetime(random, fault, cadenceMs) }));
}

/** A catalogue with no code faults is a user's own, and small. Its faults may come again. */
function drawAnyOf(
  random: Random,
  catalogue: readonly AdmittedFault[],
  count: number,
  cadenceMs: number,
): DrawnFault[] {
  const drawn: AdmittedFault[] = [];
  while (drawn.length < count) drawn.push(leastUsed(random, catalogue, drawn));
  return drawn.map((fault) => ({ fault, lifetimeMs: drawLifetime(random, fault, cadenceMs) }));
}

/** Most likely one whose mechanism has not been drawn yet. */
export function leastUsed(
  random: Random,
  open: readonly AdmittedFault[],
  drawn: readonly AdmittedFault[],
): AdmittedFault {
  const usesOf = (fault: AdmittedFault): number =>
    drawn.filter(({ mechanism }) => mechanism === fault.mechanism).length +
    drawn.filter((each) => each === fault).length;
  const fewest = Math.min(...open.map(usesOf));
  return random.weighted(open, (fault) => LOAD_PENALTY ** (usesOf(fault) - fewest));
}

function familiesOf(random: Random, count: number, changeShare: number): Family[] {
  const changes = Math.round(count * changeShare);
  const offset = random.integer(0, 1);
  return random.shuffled(
    Array.from(
      { length: count },
      (_, index): Family => (index >= changes ? 'chaos' : (index + offset) % 2 ? 'code' : 'config'),
    ),
  );
}

/** Whenever the first alert comes, the agent gets a whole invocation with it. */
export function shortestLifetimeMs({ firstAlertMs }: AdmittedFault, cadenceMs: number): number {
  return Math.ceil((firstAlertMs + 2 * cadenceMs) / SECOND) * SECOND;
}

function drawLifetime(random: Random, fault: AdmittedFault, cadenceMs: number): number {
  const { medianMs, sigma, shortestMs, longestMs } = SHAPE.lifetime;
  let lifetimeMs: number;
  do lifetimeMs = Math.round(random.logNormal(medianMs, sigma) / SECOND) * SECOND;
  while (lifetimeMs < shortestMs || lifetimeMs > longestMs);
  return Math.max(lifetimeMs, shortestLifetimeMs(fault, cadenceMs));
}
