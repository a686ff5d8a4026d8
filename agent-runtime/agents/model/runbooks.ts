/** The kind of runbooks that any team keeps. They go by symptoms, and know nothing of any application or its faults. */
export const RUNBOOKS: readonly { title: string; rules: string; text: string }[] = [
  {
    title: 'Errors that come from a dependency',
    rules: 'UpstreamErrors UpstreamTimeouts UpstreamLatency UpstreamRejections JourneysFailing JourneysSlow',
    text: 'The service that alerts is often a victim. Read failed traces and find the deepest span that failed or was slow. If the callee is healthy by its own metrics, look at how the caller reaches it: address, timeout, retries, and the shape of the request.',
  },
  {
    title: 'Trouble after a deploy',
    rules:
      'HighErrorRate UnhandledExceptions ErrorLogBurst HighClientErrorRate UnauthorizedSpike NotFoundSpike RateLimited',
    text: "Compare the first alert's time with list_changes. Read the diffs of a deploy that came just before, and match them with the error in the logs. Revert the one commit that explains the error. If none does, the deploy may be a coincidence.",
  },
  {
    title: 'Wrong answers with good status codes',
    rules: 'WrongAnswers',
    text: 'Nothing crashes, so logs say little. Send a request and check the answer by hand. The alert names only the journey. Read its failing examples, follow their traces to the service that made the wrong value, and read its recent changes.',
  },
  {
    title: 'Pods that do not start or become ready',
    rules: 'PodNotReady ImagePullFailing ReplicasUnavailable ServiceUnavailable UpstreamConnectFailures',
    text: 'Describe the service and read its events. Compare the zones: image, ports, readiness path and limits. A restart does not help with a wrong setting. If only one zone can serve and nothing was changed, send the traffic there.',
  },
  {
    title: 'Restarts and memory',
    rules: 'OOMKilled PodRestarting PodCrashLooping HighMemory',
    text: "Read the previous container's log, and plot memory. A steady climb from each start is a leak, which a restart or a higher limit only delays. Death at start suggests the limit or the code. With no change behind it, replace the pods. If the new ones are killed too, their nodes are at fault. High but level memory that hurts nobody needs no action.",
  },
  {
    title: 'Slow requests and CPU',
    rules: 'HighLatencyP95 HighLatencyP99 HighLatencyMedian HighCpu CpuThrottled WorkersSaturated RequestTimeouts',
    text: "Use a slow trace to see whether the time goes to the service's own work or to what it calls. Both zones at once points to code or shared settings. One pod alone points to that pod or its zone's settings.",
  },
  {
    title: 'More calls than usual',
    rules: 'HighFanOut DbQueriesPerRequest TrafficSpike TrafficDrop',
    text: 'Count the spans in a trace. Repeated calls mean a loop or retries in the caller. Traffic that drops usually means that journeys fail at an earlier step.',
  },
  {
    title: 'Database connections',
    rules: 'DbPoolSaturated DbPoolTimeouts DbClientLatency DbClientErrors',
    text: 'If other clients of the database are well, the cause is in this service: the size of its pool, or transactions that it does not finish. Otherwise inspect the database.',
  },
  {
    title: 'Locks and slow statements',
    rules: 'DbLockWaits DbStatementTimeouts DbSequentialScans LongRunningSession StoreLatency CacheClientLatency',
    text: 'Inspect the store. See who blocks whom, whether a session belongs to the application, whether the indexes are there and whether the settings are sane.',
  },
  {
    title: 'A store that refuses',
    rules:
      'StoreErrors StoreAuthFailures StorePermissionDenied StoreRejectingWrites DbDiskFull DbDiskFilling CacheMemoryHigh CacheEvictions CacheClientErrors',
    text: "The client's log has the store's own words. Inspect the store for roles, space and settings, and mend just what is wrong. Never make room by destroying data.",
  },
  {
    title: 'Messages that wait or fail',
    rules: 'QueueBacklog QueueMessageAge QueueRedeliveries QueueDeadLetters ConsumerFailures PublishFailures',
    text: "Inspect the queue. Redeliveries mean that the consumer fails, so read its log. A backlog without them means that nothing is delivered. If publishing fails, read the publisher's log and the queue's limits.",
  },
  {
    title: 'Healthy pods that requests do not reach',
    rules: 'ServiceUnavailable UpstreamConnectFailures UpstreamRejections NotFoundSpike',
    text: "The service's own log is quiet, so read the error in a failed trace, and inspect the balancer. They tell a bad certificate from a rule or a mistake of the load balancer. Before a rollback, read every commit in the deploy: one of them may be needed.",
  },
  {
    title: 'Network and clocks',
    rules: 'NetworkLatency PacketLoss ZoneUnreachable ClockSkew',
    text: 'First check that users suffer. Then find the extent: one service in one zone, or all of a zone. Move just that much traffic, and only if the other zone is healthy.',
  },
];
