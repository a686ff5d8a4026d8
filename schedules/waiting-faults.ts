import { groupBy } from '../common/collections.ts';
import { must } from '../common/errors.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import type { Site } from '../faults/fault.ts';
import type { DrawnFault } from './draw.ts';

/**
 * A fault can seldom start if it needs a second service, or its target long before it begins, or if other faults raise
 * all of its alerts. So it starts when it can.
 */
const SELDOM_FREE_WEIGHT = 100;
/** A small application's targets are busy for most of a period, so those with the most faults to come must go first. */
const BACKLOG_POWER = 4;

type FaultTest = (fault: AdmittedFault) => boolean;

/** The draws of one fault of the catalogue. */
interface Group {
  fault: AdmittedFault;
  freeAtMs: number;
  wasHidden: boolean;
  /** The next to start is the last. */
  draws: DrawnFault[];
}

/** Drawn faults that have no start yet. Repeats are kept in groups, so that a step need not look at each of them. */
export class WaitingFaults {
  readonly #backlogs = new Map<string, number>();
  #groups: Group[];

  constructor(drawn: readonly DrawnFault[]) {
    this.#groups = [...groupBy(drawn, ({ fault }) => fault)].map(([fault, draws]) => ({
      fault,
      freeAtMs: 0,
      wasHidden: false,
      draws: draws.toReversed(),
    }));
    for (const { fault } of drawn) this.#backlogs.set(fault.target, this.#backlogOf(fault) + 1);
  }

  /** The earliest time at which one of them can start. */
  get freeAtMs(): number {
    return Math.min(...this.#groups.map(({ freeAtMs }) => freeAtMs));
  }

  block(untilMs: (site: Site) => number): void {
    for (const group of this.#groups) group.freeAtMs = Math.max(group.freeAtMs, untilMs(group.fault));
  }

  /**
   * Removes one that can start at `atMs`, and a hidden one, or then an unwanted one, only if there is no other. Each is
   * weighted by how many faults wait for its target, or a busy target's faults would all be left for the end.
   */
  take(random: Random, atMs: number, isHidden: FaultTest, isWanted: FaultTest): DrawnFault {
    const hidden = new Set(this.#groups.filter(({ fault }) => isHidden(fault)));
    for (const group of hidden) group.wasHidden = true;
    const free = this.#groups.filter(({ freeAtMs }) => freeAtMs <= atMs);
    const visible = preferring(free, (group) => !hidden.has(group));
    const group = random.weighted(
      preferring(visible, ({ fault }) => isWanted(fault)),
      (each) => this.#weightOf(each),
    );
    const taken = must(group.draws.pop(), 'fault');
    this.#groups = this.#groups.filter(({ draws }) => draws.length > 0);
    this.#backlogs.set(group.fault.target, this.#backlogOf(group.fault) - 1);
    return taken;
  }

  #weightOf({ fault, draws, wasHidden }: Group): number {
    const seldomFree = fault.dormancy || fault.partner || wasHidden;
    return draws.length * this.#backlogOf(fault) ** BACKLOG_POWER * (seldomFree ? SELDOM_FREE_WEIGHT : 1);
  }

  #backlogOf({ target }: Site): number {
    return this.#backlogs.get(target) ?? 0;
  }
}

function preferring(groups: Group[], isPreferred: (group: Group) => boolean): Group[] {
  const preferred = groups.filter(isPreferred);
  return preferred.length > 0 ? preferred : groups;
}
