import type { App } from '../apps/app.ts';
import type { EventOf, Family } from '../bundles/evidence.ts';
import type { Pipeline } from '../changes/pipeline.ts';
import type { Random } from '../common/random.ts';
import type { Zone } from '../venues/application.ts';
import type { Venue } from '../venues/venue.ts';

/** One way in which things go wrong. Applied to an application, it gives faults. */
export interface Mechanism {
  name: string;
  family: Family;
  summary: string;
  /** It changes something outside the run's namespace, so it is used only with --allow-node-faults. */
  touchesNodes?: boolean | undefined;
  faultsOf(app: App): Site[];
}

/** One place where a mechanism can strike. */
export interface Site {
  target: string;
  /** Tells apart the sites that a mechanism has on one target. */
  variant?: string;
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
}

export interface Scene {
  app: App;
  venue: Venue;
  pipeline: Pipeline;
  random: Random;
  /** Where a fault that strikes one zone strikes: one in which the target has traffic. */
  zone: Zone;
}

export interface Injection {
  cause: EventOf<'fault.injected'>['cause'];
  /** The reference fix, as a call of an agent's tool. Nothing compares an agent's actions with it. */
  fix: ToolCall;
  /** Settings of the target that harmless changes must leave alone meanwhile. */
  heldSettings?: readonly string[];
  /** Takes the fault away. Where the probe is `passing`, whatever the agent did stays. */
  cleanUp(passing: boolean): Promise<void>;
}

export interface ToolCall {
  tool: string;
  arguments: Record<string, unknown>;
}
