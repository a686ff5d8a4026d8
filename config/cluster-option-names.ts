/** The options that say which cluster to use, and how. This file imports nothing, since `--help` loads it. */
export const CLUSTER_OPTIONS = [
  'context',
  'nodeImage',
  'postgresImage',
  'redisImage',
  'zones',
  'autoscales',
  'allowNodeFaults',
] as const;
