import type { SettingValue } from '../venues/runtime/settings.ts';
import type { RepeatedRequest } from '../venues/venue.ts';

/**
 * The places in one application where the mechanisms of `faults/` strike. A mechanism that fits any service, such as a
 * killed pod, needs no entry. This is ground truth: it is no part of the application's repository, and no agent sees it.
 */
export interface FaultSites {
  code?: CodeSites;
  config?: ConfigSites;
  /** The sound changes with which a wrong value does little or no harm, by service, then by the setting's key. */
  hidingChanges?: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;
  /** For `clock-skew`: the services whose answers depend on the time. */
  clockSensitive?: readonly string[];
  /** Topics on which nothing is published in a run. An operator may pause one without harm. */
  idleTopics?: readonly string[];
  /** For `retry-stampede`: the requests with which devices poll a service. */
  polls?: readonly Omit<RepeatedRequest, 'zone'>[];
  /** Limits each mechanism that fits any service to this many sites, which keeps the catalogue quick to validate. */
  sitesPerMechanism?: number;
}

/** Diffs, by the name of a code mechanism. */
export type CodeSites = Readonly<Record<string, readonly CodeSite[]>>;

/** A diff to one file of a service. */
export interface CodeSite {
  /** Such as `cart/index.js`. */
  file: string;
  /** The function that goes wrong. It is the last part of the fault's id. */
  in: string;
  edits: readonly (readonly [find: string, replace: string])[];
}

/** Wrong values, by the name of a config mechanism, then by service, then by the setting's key. */
export type ConfigSites = Readonly<Record<string, Readonly<Record<string, Readonly<Record<string, SettingValue>>>>>>;
