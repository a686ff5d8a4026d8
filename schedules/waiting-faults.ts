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

interface Waiting extends DrawnFault {
  freeAtMs: number;
  wasHidden: boolean;
}

/** Drawn faults that have no start yet. */
export class WaitingFaults {
  readonly #backlogs = new Map<string, number>();
  #waiting: Waiting[] = [];

  add(drawn: DrawnFault, freeAtMs: number): void {
    this.#waiting.push({ ...drawn, freeAtMs, wasHidden: false });
    this.#backlogs.set(drawn.fault.target, this.#backlogOf(drawn.fault) + 1);
  }

  /** The earliest time at which one of them can start. */
  get freeAtMs(): number {
    return Math.min(...this.#waiting.map(({ freeAtMs }) => freeAtMs));
  }

  block(untilMs: (site: Site) => number): void {
    for (const one of this.#waiting) one.freeAtMs = Math.max(one.freeAtMs, untilMs(one.fault));
  }

  /**
   * Removes one that can start at `atMs`, and a hidden one, or then an unwanted one, only if there is no other. Each is
   * weighted by how many faults wait for its target, or a busy target's faults would all be left for the end.
   */
  take(random: Random, atMs: number, isHidden: FaultTest, isWanted: FaultTest): DrawnFault {
    const hidden = new Set(this.#waiting.filter(({ fault }) => isHidden(fault)));
    for (const one of hidden) one.wasHidden = true;
    const free = this.#waiting.filter(({ freeAtMs }) => freeAtMs <= atMs);
    const visible = preferring(free, (one) => !hidden.has(one));
    const one = random.weighted(
      preferring(visible, ({ fault }) => isWanted(fault)),
      (each) => this.#weightOf(each),
    );
    this.#waiting = this.#waiting.filter((each) => each !== one);
    this.#backlogs.set(one.fault.target, this.#backlogOf(one.fault) - 1);
    return one;
  }

  #weightOf({ fault, wasHidden }: Waiting): number {
    const seldomFree = fault.dormancy || fault.partner || wasHidden;
    return this.#backlogOf(fault) ** BACKLOG_POWER * (seldomFree ? SELDOM_FREE_WEIGHT : 1);
  }

  #backlogOf({ target }: Site): number {
    return this.#backlogs.get(target) ?? 0;
  }
}

function preferring(all: Waiting[], isPreferred: (one: Waiting) => boolean): Waiting[] {
  const preferred = all.filter(isPreferred);
  return preferred.length > 0 ? preferred : all;
}
