export const DEFAULT_IMAGES = { node: 'node:22-slim', postgres: 'postgres:15', redis: 'redis:7' };
export type Images = typeof DEFAULT_IMAGES;

/** Which cluster to use, and how. */
export interface ClusterOptions {
  /** A context of the kubeconfig. There is no default. */
  context: string;
  images: Images;
  allowNodeFaults: boolean;
}
