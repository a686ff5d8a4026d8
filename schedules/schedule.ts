import { SECOND } from '../common/duration.ts';
import { holdMsFor } from '../scoring/repair.ts';
import type { Zone } from '../venues/application.ts';

/** Everything that the harness will do to the application, and when. It never depends on the agent. */
export interface Schedule {
  durationMs: number;
  faults: PlannedFault[];
  deploys: PlannedDeploy[];
  noise: PlannedNoise[];
  /** The share of harmless commits that change code. It follows that of the guilty ones. */
  codeShare?: number;
}

export interface PlannedFault {
  /** F1, F2, … in order of injection. */
  id: string;
  catalogueId: string;
  target: string;
  /** When the defect ships, if that is before the fault begins. Its target is reserved from then on. */
  plantAtMs?: number;
  atMs: number;
  deadlineMs: number;
  /** No other fault strikes the target until then. */
  reservedUntilMs: number;
  /** Other targets that are reserved for as long. */
  entangled?: readonly string[];
  /** The service of the second of two changes. It is in `entangled` too. */
  partner?: string;
}

/** A fault's id as a user may type it: `F4`, `f4` or `4`. */
export function faultIdOf(typed: string): string {
  return typed
    .trim()
    .toUpperCase()
    .replace(/^(?=\d)/, 'F');
}

/** A deploy whose commits are all harmless. */
export interface PlannedDeploy {
  atMs: number;
  service: string;
  /** A neighbour comes just before or after another deploy, and reverts nothing. A deploy of reverts does nothing else. */
  kind?: 'neighbour' | 'reverts';
}

export interface PlannedNoise {
  cause: string;
  target: string;
  zone: Zone;
  atMs: number;
  untilMs: number;
}

/** From a last-moment intervention until its probe passes: the build, the rollout and the probe's confirmation. */
const LATE_FIX_MS = 60 * SECOND;
/** From one step of a reference fix until the next can be taken: the build, the rollout, and the old pods' last requests. */
export const STEP_OF_A_FIX_MS = 50 * SECOND;
/** For clean-up's own rollout, and for the failures in flight to drain. */
const RECOVERY_MS = 20 * SECOND;

/** The longest that clean-up waits past the deadline, for a fix that is under way and then its hold. */
export function graceMsFor(onsetMs: number): number {
  return LATE_FIX_MS + holdMsFor(onsetMs);
}

export function reservedUntil(deadlineMs: number, onsetMs: number): number {
  return deadlineMs + graceMsFor(onsetMs) + RECOVERY_MS;
}
