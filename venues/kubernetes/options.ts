import type { Release } from '../venue.ts';

export const DEFAULT_IMAGES = { node: 'node:22-slim', postgres: 'postgres:15', redis: 'redis:7' };
export type Images = typeof DEFAULT_IMAGES;

/** Which cluster to use, and how. */
export interface ClusterOptions {
  /** A context of the kubeconfig. There is no default. */
  context: string;
  images: Images;
  allowNodeFaults: boolean;
  /** The cluster's own names of the two zones to use. */
  zones?: readonly string[] | undefined;
  /** The cluster adds nodes for pods that do not fit. */
  autoscales?: boolean | undefined;
  /** The URL of a Prometheus whose alerts replace those of the harness's rules. */
  prometheus?: string | undefined;
}

/** What a resumed run tells its new venue about the venue that it had before the interruption. */
export interface ResumeOptions {
  /** The earlier venue's namespace. It is deleted first, and everything that its faults changed is restored. */
  earlier?: string | undefined;
  /** Gets the new namespace's name before it is created, so that the run can journal it. */
  claim?: ((namespace: string) => void) | undefined;
  /** The releases to start with, if they are not the known-good ones. */
  releases?: ReadonlyMap<string, Release> | undefined;
  alertsFired?: number | undefined;
}
