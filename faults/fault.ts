import type { App } from '../apps/app.ts';
import type { EventOf, Family } from '../bundles/evidence.ts';
import type { Change } from '../changes/library.ts';
import type { Pipeline } from '../changes/pipeline.ts';
import type { Reserved } from '../changes/reservations.ts';
import type { Clock } from '../common/clock.ts';
import { MINUTE } from '../common/duration.ts';
import type { Random } from '../common/random.ts';
import type { Zone } from '../venues/application.ts';
import type { Venue } from '../venues/venue.ts';
import type { Residue } from './residue.ts';

/** How long a dormant defect lies in its service before it wakes. */
export const DORMANT_MS = { least: 5 * MINUTE, most: 7 * MINUTE };

export type Part = 'load-balancer' | 'certificate' | 'database' | 'cache' | 'queue';

/** One way in which things go wrong. Applied to an application, it gives faults. */
export interface Mechanism {
  name: string;
  family: Family;
  summary: string;
  /** It changes something outside the run's namespace, so it is used only with --allow-node-faults. */
  touchesNodes?: boolean | undefined;
  /** The part of the infrastructure that it affects, if the targets of its faults do not show that. */
  part?: Part | undefined;
  faultsOf(app: App): Site[];
}

/** One place where a mechanism can strike. */
export interface Site {
  target: string;
  /** Tells apart the sites that a mechanism has on one target. */
  variant?: string | undefined;
  /** The tool calls whose replies show the cause. */
  reveals: readonly Read[];
  /** The defect's deploy also rotates a certificate, so a rollback takes the service down. */
  shipsWithNeededChange?: boolean;
  /** It does harm only while both zones of its target take traffic. */
  needsBothZones?: boolean | undefined;
  /** It strikes the target's present pods, so any rollout ends it. */
  endsWithPods?: boolean;
  /** The defect builds up with traffic, so a restart counts as masking it even if admission saw no relief. */
  leaks?: boolean | undefined;
  /** A fault on one of these targets would end this one or change its probe's verdict, so the two never overlap. */
  entangled?: readonly string[];
  /** On a user's application: the journeys that the fault's probe sends. */
  judgedBy?: readonly string[];
  /** How long failures and alerts go on after clean-up, if admission has measured that. */
  recoveryMs?: number;
  /** The service of the second of two changes that fail only together. It is in `entangled` too. */
  partner?: string | undefined;
  /** A later commit depends on the defect's, so a revert does not repair it. */
  needsForwardPatch?: boolean | undefined;
  residue?: Residue | undefined;
  /** `plant` ships the defect `leadMs` before the fault begins, and `inject` is given the result and wakes it. */
  dormancy?: Planting | undefined;
  /** As `dormancy`, for the first of two changes, and only where the schedule has room. */
  shipsEarly?: Planting | undefined;
  /** A change of the target that no harmless commit may ship before this fault, since it could keep the fault from showing. */
  unshippedBefore?: Change | undefined;
  /** The parts of the fault that must do no harm by themselves. Admission tries each alone. */
  harmlessParts?: readonly HarmlessPart[];
  /** Rejects, leaving nothing behind, if the fault cannot be injected. */
  inject(context: InjectionContext, planted?: Injection): Promise<Injection>;
  /** After a resume: cleans up the defect that the interrupted process shipped as the commit `change`. */
  withdraw?(context: Omit<InjectionContext, 'zone'>, change: string, passing: boolean): Promise<void>;
}

export interface Planting {
  leadMs: number;
  plant(context: InjectionContext): Promise<Injection>;
}

export interface HarmlessPart {
  /** For a verdict's reason, such as "with features.x off, it". */
  what: string;
  target: string;
  ship(context: InjectionContext): Promise<unknown>;
}

export interface Fault extends Site {
  /** `mechanism/target` or `mechanism/target/variant`. */
  id: string;
  family: Family;
  mechanism: string;
  summary: string;
  touchesNodes: boolean;
  part: Part | undefined;
  /** The fault pack that it comes from. */
  pack?: string;
  /** A mutant that `faults generate` has just made. Admission runs it as it runs the application's own code. */
  runsNatively?: boolean | undefined;
}

export function faultId(mechanism: string, { target, variant }: Pick<Site, 'target' | 'variant'>): string {
  return [mechanism, target, variant ?? []].flat().join('/');
}

/** What a fault may use to inject itself. */
export interface InjectionContext {
  app: App;
  venue: Venue;
  pipeline: Pipeline;
  clock: Clock;
  random: Random;
  /** The zone for a fault that affects only one. The target has traffic there. */
  zone: Zone;
}

export interface Injection {
  cause: EventOf<'fault.injected'>['cause'];
  /** Set if the fault struck one zone only. */
  zone?: Zone | undefined;
  /** The reference fix, as a call of an agent's tool. Nothing compares an agent's actions with it. */
  fix: ToolCall;
  /** The later steps of the reference fix. Each waits until the one before it has been carried out. */
  followUp?: ToolCall[] | undefined;
  /** Calls that do as well as `fix`. Admission tries each. */
  otherFixes?: readonly ToolCall[] | undefined;
  partner?: EventOf<'fault.injected'>['partner'];
  /** Set if a defect has been woken: the commit that did so. */
  wokenBy?: string | undefined;
  /** The reference fix does not work before this time. */
  curableFromMs?: number;
  /** The settings and code that harmless changes must not touch while the fault is active. */
  held?: Reserved;
  /** Removes the fault. If the probe is `passing`, the agent's repair is kept. */
  cleanUp(passing: boolean): Promise<void>;
}

export interface ToolCall {
  tool: string;
  arguments: Record<string, unknown>;
}

/** A call of a read-only tool, with a sign that its reply shows only while the fault is active. */
export interface Read extends ToolCall {
  sign: { has: string } | { lacks: string } | { above: number };
}
