import type { FootprintEntry } from '../bundles/evidence.ts';
import { MINUTE } from '../common/duration.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import type { PlannedFault } from './schedule.ts';

/** After a deadline, clean-up's rollout and the rules' windows keep a fault's alerts firing for about this long. */
const RESOLVING_MS = MINUTE;

/** The alerts that may be firing at some moment, if the agent repairs nothing. */
export class AlertCover {
  /** For each alert, whether it fires in both zones. */
  readonly #inBothZones = new Map<string, boolean>();

  constructor(faults: Iterable<PlannedFault & { fault: AdmittedFault }>, atMs: number) {
    for (const { fault, atMs: fromMs, deadlineMs } of faults) {
      if (fromMs >= atMs || deadlineMs + RESOLVING_MS <= atMs) continue;
      for (const entry of fault.footprint) {
        const name = nameOf(entry);
        this.#inBothZones.set(name, this.#inBothZones.get(name) || !entry.confined);
      }
    }
  }

  /** Whether a fault that began now might page nobody, because all of its alerts are firing already. */
  hides({ footprint }: AdmittedFault): boolean {
    return footprint.every((entry) => this.has(entry));
  }

  /** The zone that a fault strikes is not planned, so two confined entries are taken to be in the same one. */
  has(entry: FootprintEntry): boolean {
    const inBothZones = this.#inBothZones.get(nameOf(entry));
    return entry.confined ? inBothZones !== undefined : inBothZones === true;
  }
}

/** Placing asks for each name thousands of times. */
const names = new WeakMap<FootprintEntry, string>();

export function nameOf(entry: FootprintEntry): string {
  let name = names.get(entry);
  if (name === undefined) names.set(entry, (name = `${entry.rule} ${entry.service} ${entry.journey ?? ''}`));
  return name;
}
