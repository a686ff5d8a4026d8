import type { FootprintEntry } from '../bundles/evidence.ts';
import { sum } from '../common/collections.ts';
import { ZONES } from '../venues/application.ts';

type Footprint = readonly FootprintEntry[];

/** How many alerts of each rule some causes are expected to raise. */
export class AlertMix {
  readonly #counts: Map<string, number>;
  readonly total: number;

  constructor(footprints: readonly Footprint[] = [], earlier?: AlertMix) {
    this.#counts = new Map(earlier && earlier.#counts);
    for (const { rule, confined } of footprints.flat())
      this.#counts.set(rule, (this.#counts.get(rule) ?? 0) + (confined ? 1 : ZONES.length));
    this.total = sum([...this.#counts.values()]);
  }

  with(footprint: Footprint): AlertMix {
    return new AlertMix([footprint], this);
  }

  /** From 0 if no rule is in both, to 1 if each rule has the same share of both. */
  overlapWith(other: AlertMix): number {
    return sum([...this.#counts.keys()].map((rule) => Math.min(this.#shareOf(rule), other.#shareOf(rule))));
  }

  #shareOf(rule: string): number {
    return (this.#counts.get(rule) ?? 0) / (this.total || 1);
  }
}
