import { ZONES, type Zone } from './application.ts';

/** What each venue can do. Other code asks for the capability that it needs, and never which venue it has. */

/** The venues that a config can name. A user's application runs on `kubernetes`. */
export const VENUES = ['embedded', 'kubernetes'] as const;
export type VenueName = (typeof VENUES)[number];

/** What tools, changes and faults can do with an application in a venue. */
export interface Features {
  /** The zones that workloads are shown in. */
  zones: readonly Zone[];
  /** The services are built from a repository, which can be read and patched. */
  source: boolean;
  /** `Venue.stores` works. */
  stores: boolean;
  /** `Venue.balancer` works. */
  balancer: boolean;
  /** `Telemetry.traces` has traces. */
  traces: boolean;
  /** `Telemetry.failedJourneys` has examples. */
  failedJourneys: boolean;
  /** `Traffic.shift` works. */
  shift: boolean;
  /** `Disruptions.start` takes every kind of disruption, and not only `kill`. */
  disruptions: boolean;
  /** A service's settings are those of `runtime/settings.ts`. Otherwise they are read from its Kubernetes objects. */
  platformSettings: boolean;
}

export interface Capabilities extends Features {
  /**
   * The same config and inputs give the same evidence. Only such a venue has a virtual clock, a paired run and replay,
   * and a failure of the harness there would only happen again.
   */
  deterministic: boolean;
  /**
   * How an interrupted run goes on. `replay` plays the journalled inputs again, and reaches the same state. `redeploy`
   * starts the application afresh with the releases that had landed, and continues from the evidence.
   */
  resume: 'replay' | 'redeploy';
  /** It takes over workloads that are already running, so a resumed run must deploy its releases after `start`. */
  adoptsWorkloads: boolean;
}

/** What every venue offers for a built-in application. */
export const ALL_FEATURES: Features = {
  zones: ZONES,
  source: true,
  stores: true,
  balancer: true,
  traces: true,
  failedJourneys: true,
  shift: true,
  disruptions: true,
  platformSettings: true,
};

export const CAPABILITIES: Readonly<Record<VenueName | 'user-app', Capabilities>> = {
  embedded: { ...ALL_FEATURES, deterministic: true, resume: 'replay', adoptsWorkloads: false },
  kubernetes: { ...ALL_FEATURES, deterministic: false, resume: 'redeploy', adoptsWorkloads: false },
  'user-app': {
    zones: [ZONES[0]],
    source: false,
    stores: false,
    balancer: false,
    traces: false,
    failedJourneys: false,
    shift: false,
    disruptions: false,
    platformSettings: false,
    deterministic: false,
    resume: 'redeploy',
    adoptsWorkloads: true,
  },
};

/** What a venue's name alone decides, for code that has a config or a bundle and no open venue. */
export function capabilitiesOf(venue: VenueName): Pick<Capabilities, 'deterministic' | 'resume'> {
  return CAPABILITIES[venue];
}

/** The zone that a request is confined to. Where there is only one, naming a zone confines nothing. */
export function zoneFilter({ zones }: Features, wanted: Zone | undefined): Zone | undefined {
  return zones.length > 1 ? wanted : undefined;
}
