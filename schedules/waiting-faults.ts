import { groupBy, sum } from '../common/collections.ts';
import { must } from '../common/errors.ts';
import type { Random } from '../common/random.ts';
import type { Site } from '../faults/fault.ts';
import type { DrawnFault } from './draw.ts';

/** A fault that needs a second service, or its target long before it begins, can seldom start. So it starts when it can. */
const SELDOM_FREE_WEIGHT = 100;
/** A small application's targets are busy for most of a period, so those with the most faults to come must go first. */
const BACKLOG_POWER = 4;

/** Faults with the same target, entangled targets and dormancy, which are therefore blocked together. */
interface Group {
  site: Site;
  freeAtMs: number;
  /** Where its waiting faults stand among all that were drawn, in rising order. */
  positions: number[];
}

/** Drawn faults that have no start yet. They are kept in groups, so that a step need not look at each of them. */
export class WaitingFaults {
  readonly #drawn: readonly DrawnFault[];
  readonly #backlogs = new Map<string, number>();
  #groups: Group[];

  constructor(drawn: readonly DrawnFault[]) {
    this.#drawn = drawn;
    const numbered = drawn.map(({ fault }, position) => ({ fault, position }));
    const groups = groupBy(numbered, ({ fault }) => [fault.target, fault.dormancy?.leadMs, fault.entangled].join(' '));
    this.#groups = [...groups.values()].map((members) => ({
      site: must(members[0], 'fault').fault,
      freeAtMs: 0,
      positions: members.map(({ position }) => position),
    }));
    for (const { fault } of drawn) this.#backlogs.set(fault.target, this.#backlogOf(fault) + 1);
  }

  /** The earliest time at which one of them can start. */
  get freeAtMs(): number {
    return Math.min(...this.#groups.map(({ freeAtMs }) => freeAtMs));
  }

  block(untilMs: (site: Site) => number): void {
    for (const group of this.#groups) group.freeAtMs = Math.max(group.freeAtMs, untilMs(group.site));
  }

  /**
   * Removes one that can start at `atMs`. Each is weighted by how many faults wait for its target, or a busy target's
   * faults would all be left for the end. It picks what `Random.weighted` would pick from them in their drawn order.
   */
  take(random: Random, atMs: number): DrawnFault {
    const free = this.#groups.filter(({ freeAtMs }) => freeAtMs <= atMs);
    const weightUpTo = (position: number): number =>
      sum(free.map((group) => this.#weightOf(group.site) * countUpTo(group, position)));
    const mark = random.fraction() * weightUpTo(Infinity);
    const position = firstWhere(this.#drawn.length, (each) => weightUpTo(each) > mark);
    const group = must(
      free.find((each) => each.positions[countUpTo(each, position) - 1] === position),
      'fault that is free',
    );
    group.positions.splice(countUpTo(group, position) - 1, 1);
    this.#groups = this.#groups.filter(({ positions }) => positions.length > 0);
    this.#backlogs.set(group.site.target, this.#backlogOf(group.site) - 1);
    return must(this.#drawn[position], 'fault');
  }

  #weightOf(site: Site): number {
    return this.#backlogOf(site) ** BACKLOG_POWER * (site.dormancy || site.partner ? SELDOM_FREE_WEIGHT : 1);
  }

  #backlogOf({ target }: Site): number {
    return this.#backlogs.get(target) ?? 0;
  }
}

function countUpTo({ positions }: Group, position: number): number {
  return firstWhere(positions.length, (index) => (positions[index] ?? 0) > position);
}

/** By bisection, the first index from which `holds` is true, or `length` if it never is. */
function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
