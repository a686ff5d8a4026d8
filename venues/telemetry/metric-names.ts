/** Things that are counted or added up, for each target and zone. */
export const COUNTERS = {
  requests: 'requests to a service, or operations on a store, as their callers saw them',
  errors: 'of those, the ones that failed (5xx, refused or timed out)',
  exceptions: 'requests that ended in an unhandled exception (500)',
  bad_gateways: 'requests that failed because a dependency did (502)',
  unavailable: 'requests that were refused, reset or shed (503)',
  timeouts: 'requests that their caller gave up on (504)',
  client_errors: 'requests refused as wrong (4xx)',
  unauthorized: 'requests refused with 401 or 403',
  not_found: 'requests refused with 404',
  throttled: 'requests refused with 429',
  network_ms: 'time that requests spent on the network',
  retransmits: 'packets lost on the way in',
  upstream_requests: 'calls that a service made to others',
  upstream_errors: 'of those, the ones that failed',
  upstream_timeouts: 'of those, the ones that timed out',
  upstream_connect_errors: 'of those, the ones that found no address or no listener',
  upstream_rejections: 'of those, the ones refused with 4xx',
  upstream_ms: 'time spent waiting for those calls',
  db_queries: 'statements that a service sent to the database',
  db_errors: 'of those, the ones that failed',
  db_ms: 'time spent waiting for those statements',
  db_pool_timeouts: 'times that no database connection came free',
  cache_operations: 'commands that a service sent to the cache',
  cache_errors: 'of those, the ones that failed',
  cache_ms: 'time spent waiting for those commands',
  publishes: 'messages that a service published',
  publish_errors: 'of those, the ones that the queue did not take',
  messages: 'messages delivered to a service',
  message_errors: 'of those, the ones that it failed to handle',
  log_errors: 'log lines at level error',
  log_warnings: 'log lines at level warn',
  restarts: 'container restarts',
  oom_kills: 'containers killed for lack of memory',
  checks: "parts of answers that users' clients checked, counted at the entry service",
  wrong_answers: 'of those, the ones that were wrong',
  journeys: 'user journeys that ended',
  journeys_failed: 'of those, the ones with an error or a wrong answer',
  journeys_wrong: 'of those, the ones with a wrong answer',
  journeys_slow: 'of those, the ones that were right but too slow',
  auth_failures: 'logins that a store refused',
  permission_denials: 'operations that a store did not permit',
  statement_timeouts: 'statements that the database cancelled',
  lock_waits: 'statements that waited for a lock',
  sequential_scans: 'queries that read a whole table',
  rejected_writes: 'writes that a store would not take',
  evictions: 'cache entries dropped for lack of memory',
  redeliveries: 'messages delivered again',
  dead_letters: 'messages given up on',
} as const;

/** Things that are sampled every 10 s. */
export const GAUGES = {
  planned_rps: 'requests a second that the capacity plan expects',
  cpu_utilization: "the busiest pod's CPU use, as a share of its limit",
  cpu_backlog_ms: 'how long work waits for CPU in the busiest pod',
  memory_utilization: "the fullest pod's or the store's memory, as a share of its limit",
  pool_utilization: 'database connections in use in the busiest pod, as a share of its pool',
  worker_utilization: 'workers in use in the busiest pod, as a share of all',
  clock_offset_seconds: "how far a pod's clock is from true",
  replicas_unavailable: 'wanted pods that are not ready',
  pods_crash_looping: 'pods in CrashLoopBackOff',
  pods_image_failing: 'pods whose image cannot be pulled',
  pods_failing_readiness: 'running pods that fail their readiness probe',
  disk_utilization: "the database's disk, as a share of its size",
  oldest_session_seconds: "the age of a store's oldest open statement",
  queue_depth: 'messages waiting or being handled',
  oldest_message_seconds: 'the age of the oldest such message',
} as const;

export type Counter = keyof typeof COUNTERS;
export type Gauge = keyof typeof GAUGES;
export type Metric = Counter | Gauge;

export function isGauge(metric: Metric): metric is Gauge {
  return Object.hasOwn(GAUGES, metric);
}

export const METRICS = [...Object.keys(COUNTERS), ...Object.keys(GAUGES)] as Metric[];

/** Each metric's place in a row of samples. */
export const COLUMN = Object.fromEntries(METRICS.map((name, index) => [name, index])) as Record<Metric, number>;
