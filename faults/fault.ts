import type { App } from '../apps/app.ts';
import type { EventOf, Family } from '../bundles/evidence.ts';
import type { Held } from '../changes/harmless.ts';
import type { Pipeline } from '../changes/pipeline.ts';
import type { Clock } from '../common/clock.ts';
import type { Random } from '../common/random.ts';
import type { Zone } from '../venues/application.ts';
import type { Venue } from '../venues/venue.ts';
import type { Read } from './reads.ts';

export type Part = 'load-balancer' | 'certificate' | 'database' | 'cache' | 'queue';

/** One way in which things go wrong. Applied to an application, it gives faults. */
export interface Mechanism {
  name: string;
  family: Family;
  summary: string;
  /** It changes something outside the run's namespace, so it is used only with --allow-node-faults. */
  touchesNodes?: boolean | undefined;
  /** What it strikes, where its faults' targets do not say. */
  part?: Part | undefined;
  faultsOf(app: App): Site[];
}

/** One place where a mechanism can strike. */
export interface Site {
  target: string;
  /** Tells apart the sites that a mechanism has on one target. */
  variant?: string | undefined;
  /** The reads in which its cause shows. */
  reveals: readonly Read[];
  /** Its deploy also makes a change that is needed, which a rollback would undo. */
  ridesWithNeededChange?: boolean;
  /** It grows with traffic, so new pods hide it, for however short a time admission happens to see. */
  leaks?: boolean | undefined;
  /** A fault on one of these targets would end it, or change its probe's verdict, so the two never overlap. */
  entangled?: readonly string[];
  /** On a user's own application: the journeys that its probe sends. */
  judgedBy?: readonly string[];
  /** How long its failures and alerts outlast its clean-up, where that has been measured. */
  recoveryMs?: number;
  /** Rejects, leaving nothing behind, if the fault cannot be injected. */
  inject(scene: Scene): Promise<Injection>;
  /** Cleans up a defect that another process shipped as this commit. */
  withdraw?(scene: Omit<Scene, 'zone'>, change: string, passing: boolean): Promise<void>;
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
  /** The harness has just made it, by mutating its own source. */
  homeMade?: boolean | undefined;
}

export function faultId(mechanism: string, { target, variant }: Pick<Site, 'target' | 'variant'>): string {
  return [mechanism, target, variant ?? []].flat().join('/');
}

export interface Scene {
  app: App;
  venue: Venue;
  pipeline: Pipeline;
  clock: Clock;
  random: Random;
  /** Where a fault that strikes one zone strikes: one in which the target has traffic. */
  zone: Zone;
}

export interface Injection {
  cause: EventOf<'fault.injected'>['cause'];
  /** The reference fix, as a call of an agent's tool. Nothing compares an agent's actions with it. */
  fix: ToolCall;
  /** The reference fix does not work before this time. */
  curableFromMs?: number;
  /** What harmless changes to the target must leave alone meanwhile. */
  held?: Held;
  /** Takes the fault away. Where the probe is `passing`, whatever the agent did stays. */
  cleanUp(passing: boolean): Promise<void>;
}

export interface ToolCall {
  tool: string;
  arguments: Record<string, unknown>;
}
